package dev.fermata.processor.source;

import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/**
 * A call that an adapter declares to be a finished value.
 *
 * @param call as the adapter spells it
 * @param chain the methods that it calls, from the static one on; none if no method fits, as in another version of the
 *     library
 */
public record Factory(String call, List<ExecutableElement> chain, boolean rejectsNull) {
    private static final Pattern CALL = Pattern.compile("([^.()]+\\(\\)\\.)*[^.()]+\\(x?\\)");

    /** The factory that the tree calls, if the adapter of its type declares one. */
    public static @Nullable Factory at(SourceFile file, Tree tree) {
        // The shape comes first, since each new type costs a search of the class path.
        List<ExecutableElement> called = staticChain(file, tree);
        if (called.isEmpty()) {
            return null;
        }
        ReturnAdapter adapter = file.returnAdapter(called.get(called.size() - 1).getReturnType());
        return adapter == null ? null : adapter.factoryOf(file, tree);
    }

    /** The methods of a call such as {@code A.b(x)} or {@code A.b().c(x)}; none for any other tree. */
    public static List<ExecutableElement> staticChain(SourceFile file, Tree tree) {
        if (!(tree instanceof MethodInvocationTree call)
                || call.getArguments().size() > 1
                || !(file.element(call) instanceof ExecutableElement method)) {
            return List.of();
        } else if (method.getModifiers().contains(Modifier.STATIC)) {
            return List.of(method);
        }
        List<ExecutableElement> chain = new ArrayList<>();
        if (call.getMethodSelect() instanceof MemberSelectTree select
                && Syntax.skipParentheses(select.getExpression()) instanceof MethodInvocationTree receiver
                && receiver.getArguments().isEmpty()) {
            chain.addAll(staticChain(file, receiver));
        }
        if (!chain.isEmpty()) {
            chain.add(method);
        }
        return chain;
    }

    /** Those that the adapter's annotation lists. */
    static List<Factory> declaredBy(SourceFile file, ReturnAdapter adapter) {
        AnnotationMirror annotation =
                Objects.requireNonNull(Signatures.annotation(adapter.method(), Api.RETURN_ADAPTER));
        List<Factory> factories = new ArrayList<>();
        if (Signatures.value(annotation, "finished") instanceof List<?> entries) {
            for (Object entry : entries) {
                if (((AnnotationValue) entry).getValue() instanceof AnnotationMirror declared) {
                    String call = String.valueOf(Signatures.value(declared, "call"));
                    List<ExecutableElement> chain = Signatures.value(declared, "in") instanceof TypeMirror owner
                                    && CALL.matcher(call).matches()
                            ? resolve(file, adapter, owner, call)
                            : List.of();
                    factories.add(
                            new Factory(call, chain, Boolean.TRUE.equals(Signatures.value(declared, "rejectsNull"))));
                }
            }
        }
        return factories;
    }

    private static List<ExecutableElement> resolve(
            SourceFile file, ReturnAdapter adapter, TypeMirror start, String call) {
        List<ExecutableElement> chain = new ArrayList<>();
        TypeMirror owner = start;
        List<String> steps = List.of(call.split("\\.", -1));
        for (String step : steps) {
            if (owner.getKind() != TypeKind.DECLARED) {
                return List.of();
            }
            boolean isFirst = chain.isEmpty();
            boolean isLast = chain.size() == steps.size() - 1;
            ExecutableElement found =
                    ElementFilter.methodsIn(file.elements()
                                    .getAllMembers((TypeElement) file.types().asElement(owner)))
                            .stream()
                            .filter(method -> step.equals(method.getSimpleName() + "("
                                    + "x".repeat(method.getParameters().size()) + ")"))
                            .filter(method -> method.getModifiers().contains(Modifier.STATIC) == isFirst)
                            .filter(method -> !isLast || wrapsValue(file, adapter, method))
                            .findFirst()
                            .orElse(null);
            if (found == null) {
                return List.of();
            }
            chain.add(found);
            owner = found.getReturnType();
        }
        return chain;
    }

    /** Whether it returns the adapted class, and takes nothing or the very value that this holds. */
    private static boolean wrapsValue(SourceFile file, ReturnAdapter adapter, ExecutableElement method) {
        if (!(method.getReturnType() instanceof DeclaredType made)
                || !made.asElement()
                        .equals(file.types().asElement(adapter.method().getReturnType()))) {
            return false;
        }
        TypeMirror value = Objects.requireNonNull(Typing.argumentBound(adapter.bodyOf(file.types(), made)));
        return method.getParameters().isEmpty()
                || (adapter.kind() == AsyncBody.Kind.COROUTINE
                        && !method.isVarArgs()
                        && file.types().isSameType(Signatures.parameter(method), value));
    }
}
