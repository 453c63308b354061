package dev.fermata.processor.source;

import com.sun.source.tree.Tree;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * A method whose lambda is async code, and whose calls give a future or another library's type.
 *
 * @param maker makes that type of the lambda's coroutine; null for one of the JDK's futures
 */
public record Builder(ExecutableElement method, @Nullable ReturnAdapter maker) implements Adapter {
    /** Whether it is a method with the annotation. */
    public static boolean marks(@Nullable Element method) {
        return method instanceof ExecutableElement && Signatures.annotation(method, Api.ASYNC_BUILDER) != null;
    }

    /** The builder that the tree calls or declares; null if that method has no such annotation. */
    public static @Nullable Adapter at(SourceFile file, Tree tree) {
        return of(file, file.element(tree));
    }

    /** The builder that the element is; null if it has no such annotation. */
    public static @Nullable Adapter of(SourceFile file, @Nullable Element element) {
        return element instanceof ExecutableElement method && marks(method) ? read(file, method) : null;
    }

    private static Adapter read(SourceFile file, ExecutableElement method) {
        TypeMirror value = valueOfLambda(file, method);
        if (value == null || !method.getModifiers().contains(Modifier.STATIC)) {
            return new Invalid(method, "An @AsyncBuilder method must be static, and take one Callable<T> or Block.");
        }
        Builder builder = withMaker(file, method);
        if (builder == null) {
            return new Invalid(
                    method,
                    "An @AsyncBuilder method must return CompletableFuture<T>, CompletionStage<T> or a type whose"
                            + " @ReturnAdapter takes a Coroutine<T>.");
        }
        TypeMirror made = Typing.argumentBound(builder.bodyOf(file, (DeclaredType) method.getReturnType()));
        return made != null && file.types().isSameType(made, value)
                ? builder
                : new Invalid(
                        method,
                        "What an @AsyncBuilder method returns must hold the value of its lambda, which is " + value
                                + ".");
    }

    private static @Nullable TypeMirror valueOfLambda(SourceFile file, ExecutableElement method) {
        if (method.getParameters().size() != 1) {
            return null;
        }
        TypeMirror lambda = Signatures.parameter(method);
        if (Api.is(lambda, Api.BLOCK)) {
            return file.elements().getTypeElement(Void.class.getName()).asType();
        }
        return Api.is(lambda, "java.util.concurrent.Callable") ? Typing.argumentBound(lambda) : null;
    }

    private static @Nullable Builder withMaker(SourceFile file, ExecutableElement method) {
        TypeMirror returned = method.getReturnType();
        if (AsyncBody.Kind.returning(returned) == AsyncBody.Kind.FUTURE) {
            return new Builder(method, null);
        }
        ReturnAdapter maker = file.returnAdapter(returned);
        return maker != null
                        && maker.kind() == AsyncBody.Kind.COROUTINE
                        && maker.canMake(file.types(), (DeclaredType) returned)
                ? new Builder(method, maker)
                : null;
    }

    /** The type of the future, or of the coroutine inside, for a call that has this type. */
    TypeMirror bodyOf(SourceFile file, DeclaredType returned) {
        return maker == null ? returned : maker.bodyOf(file.types(), returned);
    }
}
