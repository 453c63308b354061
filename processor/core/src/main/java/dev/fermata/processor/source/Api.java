package dev.fermata.processor.source;

import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** The runtime's types, known by name so that the processor doesn't depend on it. */
public final class Api {
    public static final String ASYNC = "dev.fermata.annotations.Async";
    public static final String ASYNC_BUILDER = "dev.fermata.annotations.AsyncBuilder";
    public static final String ASYNC_CLOSEABLE = "dev.fermata.AsyncCloseable";
    public static final String ASYNC_OUTPUT = "dev.fermata.io.AsyncOutput";
    public static final String ASYNC_ITERATOR = "dev.fermata.AsyncIterator";
    public static final String ASYNCIO = "dev.fermata.Asyncio";
    public static final String AWAIT_ADAPTER = "dev.fermata.annotations.AwaitAdapter";
    public static final String AWAITABLE = "dev.fermata.Awaitable";
    public static final String BLOCK = "dev.fermata.Block";
    public static final String CANCELLED_ERROR = "dev.fermata.CancelledError";
    public static final String COMPLETABLE_FUTURE = "java.util.concurrent.CompletableFuture";
    public static final String COMPLETION_STAGE = "java.util.concurrent.CompletionStage";
    public static final String COROUTINE = "dev.fermata.Coroutine";
    public static final String DURATION = "java.time.Duration";
    public static final String GUARDED_MACHINE = "dev.fermata.internal.machine.GuardedMachine";
    public static final String PASSING_MACHINE = "dev.fermata.internal.machine.PassingMachine";
    public static final String RETURN_ADAPTER = "dev.fermata.annotations.ReturnAdapter";
    public static final String STATE_MACHINE = "dev.fermata.internal.machine.StateMachine";
    public static final String STEP = "dev.fermata.internal.machine.Step";
    public static final String TASK_GROUP = "dev.fermata.TaskGroup";
    public static final String TIMEOUT = "dev.fermata.Timeout";
    public static final String VOID_ADAPTER = "dev.fermata.annotations.VoidAdapter";

    /** Code that has to be checked or rewritten can't be typed without one of these. */
    public static final List<String> SIGNS_OF_USE = List.of(
            ASYNC,
            ASYNCIO,
            ASYNC_BUILDER,
            ASYNC_CLOSEABLE,
            ASYNC_ITERATOR,
            AWAIT_ADAPTER,
            COROUTINE,
            RETURN_ADAPTER,
            VOID_ADAPTER);

    private Api() {}

    /** The error for an item that a generator can't emit. */
    public static String wrongItem(TypeMirror wanted) {
        return "This generator can only emit " + wanted + ". Convert the item, or change the method's return type.";
    }

    /** Whether try-with-resources has to await the closing of this resource. */
    public static boolean closesAsync(SourceFile file, Tree resource) {
        return asSuper(file, file.type(resource), ASYNC_CLOSEABLE) != null;
    }

    /** Whether the resource has a {@code close()} that works, for a {@code try} in plain code. */
    public static boolean closesInPlainCode(SourceFile file, Tree resource) {
        return asSuper(file, file.type(resource), ASYNC_OUTPUT) != null;
    }

    /** Whether the resource is known to be one whose closing accounts for the body's failure. */
    public static boolean isScope(SourceFile file, Tree resource) {
        return is(file.type(resource), TIMEOUT) || is(file.type(resource), TASK_GROUP);
    }

    public static boolean isNamed(@Nullable Element element, String qualifiedName) {
        return element instanceof TypeElement type && type.getQualifiedName().contentEquals(qualifiedName);
    }

    /** Whether the type is this very class, with any type arguments. */
    public static boolean is(TypeMirror type, String qualifiedName) {
        return type.getKind() == TypeKind.DECLARED && isNamed(((DeclaredType) type).asElement(), qualifiedName);
    }

    /** The type itself or the supertype of it that is this class; null if there is none. */
    public static @Nullable DeclaredType asSuper(SourceFile file, TypeMirror type, String qualifiedName) {
        if (is(type, qualifiedName)) {
            return (DeclaredType) type;
        }
        if (type.getKind().isPrimitive() || type.getKind() == TypeKind.VOID || type.getKind() == TypeKind.NULL) {
            return null;
        }
        for (TypeMirror parent : file.types().directSupertypes(type)) {
            DeclaredType found = asSuper(file, parent, qualifiedName);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** Whether the type is one of these classes or a subtype of one. */
    public static boolean isAny(SourceFile file, TypeMirror type, List<String> qualifiedNames) {
        return switch (type.getKind()) {
            case DECLARED, TYPEVAR, INTERSECTION ->
                qualifiedNames.stream().anyMatch(name -> asSuper(file, type, name) != null);
            default -> false;
        };
    }

    public static boolean isAsync(Element method) {
        return Signatures.annotation(method, ASYNC) != null;
    }

    /** Whether a call of the method gives what async code has been made into. */
    public static boolean makesAsync(Element method) {
        return isAsync(method) || Builder.marks(method);
    }

    /** Whether the call of {@code await}, Fermata's or an adapter's, has a timeout. */
    public static boolean hasTimeout(SourceFile file, MethodInvocationTree await) {
        return await.getArguments().size() == 2
                && is(
                        ((ExecutableElement) file.symbol(await))
                                .getParameters()
                                .get(1)
                                .asType(),
                        DURATION);
    }

    public static boolean isAsync(SourceFile file, MethodTree method) {
        return method.getModifiers().getAnnotations().stream()
                .anyMatch(annotation -> isNamed(file.element(annotation.getAnnotationType()), ASYNC));
    }
}
