package dev.fermata.context;

import io.quarkus.arc.Arc;
import io.quarkus.arc.ArcContainer;
import io.quarkus.arc.InjectableBean;
import io.quarkus.arc.InjectableContext.ContextState;
import io.quarkus.arc.ManagedContext;
import jakarta.enterprise.context.spi.CreationalContext;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Quarkus's request scope. Quarkus destroys that as soon as it has cancelled a request whose client has left, which is before
 * the cleanup. So a task keeps the beans that it last saw, its user among them, and gets a scope of those.
 */
final class RequestScopeCarrier implements Library {
    private record Scope(ContextState state, Map<InjectableBean<?>, Object> beans) {}

    @Override
    public @Nullable Object capture() {
        ArcContainer container = Arc.container();
        ContextState state =
                container == null ? null : container.requestContext().getStateIfActive();
        return state == null ? null : new Scope(state, state.getContextualInstances());
    }

    @Override
    public void install(@Nullable Object captured) {
        ArcContainer container = Arc.container();
        if (container == null) {
            return;
        }
        ManagedContext requests = container.requestContext();
        if (!(captured instanceof Scope scope)) {
            requests.deactivate();
        } else if (scope.state.isValid()) {
            requests.activate(scope.state);
        } else {
            requests.activate();
            scope.beans.forEach((bean, instance) -> lend(requests, bean, instance, container));
        }
    }

    /** A scope has no way to add an instance but to have its bean create one. This one has been destroyed once already. */
    @SuppressWarnings("unchecked")
    private static void lend(ManagedContext requests, InjectableBean<?> bean, Object instance, ArcContainer container) {
        InjectableBean<Object> lender = (InjectableBean<Object>) Proxy.newProxyInstance(
                InjectableBean.class.getClassLoader(),
                new Class<?>[] {InjectableBean.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "create" -> instance;
                    case "destroy" -> null;
                    default -> method.invoke(bean, arguments);
                });
        CreationalContext<Object> creation = container.beanManager().createCreationalContext(lender);
        requests.get(lender, creation);
    }
}
