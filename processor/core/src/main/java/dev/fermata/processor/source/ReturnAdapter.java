package dev.fermata.processor.source;

import com.sun.source.tree.Tree;
import java.util.List;
import java.util.Objects;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/**
 * A method that makes what an {@code @Async} method returns out of its body.
 *
 * @param via makes a coroutine or an iterator of the operand of a {@code return}
 * @param body the {@code Coroutine} or {@code AsyncIterator} that the method takes
 * @param isCold whether it takes a {@code Callable} of that, to run the body any number of times
 * @param factories the calls that make a finished value of its type
 */
public record ReturnAdapter(
        ExecutableElement method, ExecutableElement via, DeclaredType body, boolean isCold, List<Factory> factories)
        implements Adapter {
    /** The adapter that the element is; null if it has no such annotation. */
    public static @Nullable Adapter of(SourceFile file, Element element) {
        return element instanceof ExecutableElement method && ReturnAdapters.isAdapter(method)
                ? read(file, method)
                : null;
    }

    private static Adapter read(SourceFile file, ExecutableElement method) {
        if (!method.getModifiers().contains(Modifier.STATIC) || !isPublic(method)) {
            return new Invalid(method, "A @ReturnAdapter method must be public and static, in a public class.");
        }
        TypeMirror returned = method.getReturnType();
        if (returned.getKind() != TypeKind.DECLARED || AsyncBody.Kind.returning(returned) != null) {
            return new Invalid(
                    method,
                    "A @ReturnAdapter method must return a class or an interface that @Async methods can't return"
                            + " without it.");
        }
        TypeMirror parameter = method.getParameters().size() == 1 ? Signatures.parameter(method) : null;
        boolean isCold = parameter != null && Api.is(parameter, "java.util.concurrent.Callable");
        TypeMirror body = isCold ? Typing.argumentBound(parameter) : parameter;
        TypeMirror value = Typing.argumentBound(body);
        if (body == null || value == null || !(Api.is(body, Api.COROUTINE) || Api.is(body, Api.ASYNC_ITERATOR))) {
            return new Invalid(
                    method,
                    "A @ReturnAdapter method must take one parameter: a Coroutine<T>, an AsyncIterator<T>,"
                            + " or a Callable of either.");
        }
        String problem = problemOfCall(method, value);
        if (problem != null) {
            return new Invalid(method, problem);
        }
        boolean isStream = Api.is(body, Api.ASYNC_ITERATOR);
        String name = Signatures.viaName(method, Api.RETURN_ADAPTER);
        ExecutableElement via =
                Signatures.via(file, method, name, returned, isStream ? Api.ASYNC_ITERATOR : Api.AWAITABLE, value);
        return via != null
                ? new ReturnAdapter(method, via, (DeclaredType) body, isCold, List.of()).withFactories(file)
                : new Invalid(
                        method,
                        "via must name a method of the same class. Declare public static %s<%s> %s(%s)."
                                .formatted(isStream ? "AsyncIterator" : "Coroutine", value, name, returned));
    }

    private ReturnAdapter withFactories(SourceFile file) {
        return new ReturnAdapter(method, via, body, isCold, Factory.declaredBy(file, this));
    }

    /** The one of its factories that the tree calls, if any. */
    public @Nullable Factory factoryOf(SourceFile file, Tree tree) {
        List<ExecutableElement> called = Factory.staticChain(file, tree);
        return factories.stream()
                .filter(factory -> !called.isEmpty() && factory.chain().equals(called))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable String problemOfCall(ExecutableElement method, TypeMirror value) {
        if (hasVariable(value) && indexOf(value, method) < 0) {
            return "The values of a @ReturnAdapter's body must have a fixed type, or be a type argument of what it"
                    + " returns, as in <T> Box<T> box(Coroutine<T> body).";
        } else if (!method.getThrownTypes().isEmpty()) {
            return "A @ReturnAdapter method can't have a throws clause. Put the failure into the value that it returns.";
        } else if (Signatures.overloads(method, method.getSimpleName()).size() > 1) {
            return "A @ReturnAdapter method can't share its name with another that has one parameter. Rename it.";
        }
        return null;
    }

    private static boolean isPublic(@Nullable Element element) {
        return !(element instanceof ExecutableElement || element instanceof TypeElement)
                || (element.getModifiers().contains(Modifier.PUBLIC) && isPublic(element.getEnclosingElement()));
    }

    private static boolean hasVariable(@Nullable TypeMirror type) {
        if (type instanceof WildcardType wildcard) {
            return hasVariable(wildcard.getExtendsBound()) || hasVariable(wildcard.getSuperBound());
        } else if (type instanceof ArrayType array) {
            return hasVariable(array.getComponentType());
        }
        return type instanceof DeclaredType named
                ? named.getTypeArguments().stream().anyMatch(ReturnAdapter::hasVariable)
                : type instanceof TypeVariable;
    }

    /** Which of the returned type's arguments the value is, or -1. */
    private static int indexOf(TypeMirror value, ExecutableElement method) {
        List<? extends TypeMirror> arguments = ((DeclaredType) method.getReturnType()).getTypeArguments();
        for (int i = 0; i < arguments.size(); i++) {
            if (value instanceof TypeVariable variable
                    && arguments.get(i) instanceof TypeVariable argument
                    && variable.asElement().equals(argument.asElement())) {
                return i;
            }
        }
        return -1;
    }

    /** Whether a call of the method can have this type, which is of the class that it returns. */
    public boolean canMake(Types types, DeclaredType wanted) {
        List<? extends TypeMirror> made = ((DeclaredType) method.getReturnType()).getTypeArguments();
        List<? extends TypeMirror> arguments = wanted.getTypeArguments();
        for (int i = 0; i < Math.min(made.size(), arguments.size()); i++) {
            TypeMirror own = made.get(i);
            TypeMirror argument = arguments.get(i);
            if (own instanceof TypeVariable) {
                TypeMirror value = Signatures.withoutExtends(argument);
                if (!(value instanceof WildcardType) && !types.isSubtype(value, types.erasure(own))) {
                    return false;
                }
            } else if (!hasVariable(own) && !types.contains(argument, own)) {
                return false;
            }
        }
        return true;
    }

    /** Whether the body is a coroutine or a generator. */
    public AsyncBody.Kind kind() {
        return Api.is(body, Api.ASYNC_ITERATOR) ? AsyncBody.Kind.GENERATOR : AsyncBody.Kind.COROUTINE;
    }

    /** The type of the coroutine or the generator inside a method with this return type. */
    TypeMirror bodyOf(Types types, DeclaredType returned) {
        TypeMirror value = Objects.requireNonNull(Typing.argumentBound(body));
        int index = indexOf(value, method);
        if (index >= 0) {
            List<? extends TypeMirror> arguments = returned.getTypeArguments();
            TypeMirror argument = arguments.isEmpty() ? null : Signatures.withoutExtends(arguments.get(index));
            value = argument == null || argument instanceof WildcardType ? types.erasure(value) : argument;
        }
        return types.getDeclaredType((TypeElement) body.asElement(), value);
    }
}
