package dev.fermata.processor.source;

import com.sun.source.tree.Tree;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * A method whose calls are awaits.
 *
 * @param via makes the coroutine to await of the call's first argument
 */
public record AwaitAdapter(ExecutableElement method, ExecutableElement via) implements Adapter {
    /** Whether it is a method with the annotation. */
    public static boolean marks(@Nullable Element method) {
        return method instanceof ExecutableElement && Signatures.annotation(method, Api.AWAIT_ADAPTER) != null;
    }

    /** The adapter that the tree calls or declares; null if that method has no such annotation. */
    public static @Nullable Adapter at(SourceFile file, Tree tree) {
        return file.element(tree) instanceof ExecutableElement method && marks(method) ? read(file, method) : null;
    }

    private static Adapter read(SourceFile file, ExecutableElement method) {
        List<? extends VariableElement> parameters = method.getParameters();
        boolean takesOperand = parameters.size() == 1
                || (parameters.size() == 2
                        && (Api.is(parameters.get(1).asType(), "java.lang.Class")
                                || Api.is(parameters.get(1).asType(), Api.DURATION)));
        if (!method.getModifiers().contains(Modifier.STATIC) || !takesOperand || method.isVarArgs()) {
            return new Invalid(
                    method,
                    "An @AwaitAdapter method must be static, and take the value to await and at most a Class<X>"
                            + " for what it throws or a Duration for a timeout.");
        }
        TypeMirror value = method.getReturnType();
        if (value.getKind().isPrimitive() || value.getKind() == TypeKind.VOID) {
            return new Invalid(
                    method, "An @AwaitAdapter method must return a reference type. Declare a box, or Void for none.");
        }
        String name = Signatures.viaName(method, Api.AWAIT_ADAPTER);
        TypeMirror operand = Signatures.parameter(method);
        ExecutableElement via = Signatures.via(file, method, name, operand, Api.AWAITABLE, value);
        return via != null
                ? new AwaitAdapter(method, via)
                : new Invalid(
                        method,
                        "via must name a method of the same class that is as visible as the adapter. Declare"
                                + " static Coroutine<%s> %s(%s).".formatted(value, name, operand));
    }

    /** Whether an operand of a subtype, or null, could make a call of {@link #via} mean another method. */
    public boolean isViaOverloaded() {
        return Signatures.overloads(via, via.getSimpleName()).size() > 1;
    }
}
