package dev.fermata.test;

import static java.util.Objects.requireNonNull;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import dev.fermata.Loop;
import dev.fermata.internal.testing.TestLoop;
import java.lang.reflect.Method;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Gives an async test one loop, from before its first {@code @BeforeEach} method until after its last {@code @AfterEach}. */
final class LoopExtension implements BeforeEachCallback, InvocationInterceptor, ParameterResolver, AfterEachCallback {
    private static final ExtensionContext.Namespace NAMESPACE = ExtensionContext.Namespace.create(LoopExtension.class);

    @Override
    public void beforeEach(ExtensionContext context) {
        Method method = context.getRequiredTestMethod();
        findAnnotation(method, AsyncTest.class)
                .map(test -> new TestLoop(test.realTime(), test.stepLimit()))
                .or(() -> findAnnotation(method, AsyncBody.class)
                        .map(body -> new TestLoop(body.realTime(), body.stepLimit())))
                .ifPresent(loop -> context.getStore(NAMESPACE).put(TestLoop.class, loop));
    }

    private static @Nullable TestLoop loopOf(ExtensionContext context) {
        return context.getStore(NAMESPACE).get(TestLoop.class, TestLoop.class);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Loop.class && loopOf(context) != null;
    }

    @Override
    public Loop resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return requireNonNull(loopOf(context)).loop;
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        proceed(call, context);
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        proceed(call, context);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        proceed(call, context);
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        proceed(call, context);
    }

    /** Each method is told anew, since a {@code @Timeout} may give it a thread of its own. */
    private static void proceed(Invocation<Void> call, ExtensionContext context) throws Throwable {
        TestLoop outer = TestLoop.makeCurrent(loopOf(context));
        try {
            call.proceed();
        } finally {
            TestLoop.makeCurrent(outer);
        }
    }

    @Override
    public void afterEach(ExtensionContext context) throws InterruptedException {
        TestLoop loop = loopOf(context);
        if (loop != null) {
            loop.finishOrThrow(context.getExecutionException().orElse(null) instanceof TimeoutException);
        }
    }
}
