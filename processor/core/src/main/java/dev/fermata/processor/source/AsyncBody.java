package dev.fermata.processor.source;

import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * Async code.
 *
 * @param path leads to the {@code @Async} method or to the call of {@code async} or a builder
 * @param code the body of the method or the lambda
 * @param gives the type of what the method or the call gives; with an adapter, of the coroutine or generator inside
 * @param adapter what makes the method's or the builder's return type of that coroutine or generator
 */
public record AsyncBody(
        Kind kind,
        TreePath path,
        Tree code,
        TypeMirror gives,
        @Nullable ReturnAdapter adapter) {
    /** What the body becomes, and so what its {@code return} statements mean. */
    public enum Kind {
        COROUTINE,
        GENERATOR,
        FUTURE,
        VALUE_BLOCK,
        /** Also the body of a void method. */
        VOID_BLOCK;

        public boolean isBlock() {
            return this == VALUE_BLOCK || this == VOID_BLOCK;
        }

        /** The kind of an {@code @Async} method with this return type; null if that takes an adapter. */
        public static @Nullable Kind returning(TypeMirror type) {
            if (Api.is(type, Api.COMPLETABLE_FUTURE) || Api.is(type, Api.COMPLETION_STAGE)) {
                return FUTURE;
            } else if (Api.is(type, Api.ASYNC_ITERATOR)) {
                return GENERATOR;
            }
            return Api.is(type, Api.COROUTINE) ? COROUTINE : null;
        }

        /** Whether returning a call of this method ends the body at once. */
        boolean isEndedBy(Intrinsic call) {
            return switch (call) {
                case RESULT, DONE -> this == COROUTINE;
                case END, END_FLOW -> this == GENERATOR;
                case COMPLETED_FUTURE, COMPLETED_STAGE -> this == FUTURE;
                default -> false;
            };
        }
    }

    /** The async code that the method or call declares, if any. */
    public static @Nullable AsyncBody at(SourceFile file, TreePath path) {
        Tree tree = path.getLeaf();
        VoidAdapter taker = voidAdapterOf(file, tree);
        if (taker != null && tree instanceof MethodTree method) {
            boolean isVoid = method.getReturnType() != null
                    && file.type(method.getReturnType()).getKind() == TypeKind.VOID;
            return isVoid && taker.via() != null
                    ? new AsyncBody(Kind.VOID_BLOCK, path, method.getBody(), Signatures.parameter(taker.via()), null)
                    : null;
        }
        if (tree instanceof MethodTree method && method.getBody() != null && Api.isAsync(file, method)) {
            TypeMirror returned = ((ExecutableElement) file.symbol(method)).getReturnType();
            Kind kind = Kind.returning(returned);
            if (kind != null) {
                return new AsyncBody(kind, path, method.getBody(), returned, null);
            }
            ReturnAdapter adapter = file.returnAdapter(returned);
            if (adapter != null) {
                TypeMirror gives = adapter.bodyOf(file.types(), (DeclaredType) returned);
                return new AsyncBody(adapter.kind(), path, method.getBody(), gives, adapter);
            }
        }
        if (tree instanceof MethodInvocationTree call
                && Intrinsic.of(file, call) == Intrinsic.ASYNC
                && call.getArguments().size() == 1
                && Syntax.skipParentheses(call.getArguments().get(0)) instanceof LambdaExpressionTree lambda) {
            return ofLambda(file, path, call, lambda);
        }
        return null;
    }

    private static @Nullable AsyncBody ofLambda(
            SourceFile file, TreePath path, MethodInvocationTree call, LambdaExpressionTree lambda) {
        ExecutableType overload = (ExecutableType) file.type(call.getMethodSelect());
        Kind kind = Api.is(overload.getParameterTypes().get(0), Api.BLOCK) ? Kind.VOID_BLOCK : Kind.VALUE_BLOCK;
        TypeMirror returned = overload.getReturnType();
        Adapter declared = Builder.at(file, call);
        if (declared instanceof Builder builder) {
            TypeMirror gives = builder.bodyOf(file, (DeclaredType) returned);
            return new AsyncBody(kind, path, lambda.getBody(), gives, builder.maker());
        }
        return declared == null ? new AsyncBody(kind, path, lambda.getBody(), returned, null) : null;
    }

    /** The adapter that an annotation gives the tree, if that is a method with a body. */
    public static @Nullable VoidAdapter voidAdapterOf(SourceFile file, Tree tree) {
        return tree instanceof MethodTree method
                        && method.getBody() != null
                        && !method.getModifiers().getAnnotations().isEmpty()
                ? VoidAdapter.of(file.symbol(method))
                : null;
    }

    /** The finished value of this body's adapter that the tree makes, if any. */
    public @Nullable Factory factoryOf(SourceFile file, Tree tree) {
        return adapter == null ? null : adapter.factoryOf(file, tree);
    }

    /** Whether it starts as a task, and gives one of the JDK's futures. */
    public boolean givesFuture() {
        return Kind.returning(gives) == Kind.FUTURE;
    }

    public boolean isMethod() {
        return path.getLeaf() instanceof MethodTree;
    }

    /** The tree whose text the state machine takes the place of. */
    public Tree replaced() {
        return isMethod() ? code : path.getLeaf();
    }
}
