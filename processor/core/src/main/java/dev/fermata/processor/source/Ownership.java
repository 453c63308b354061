package dev.fermata.processor.source;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Tells the futures that only one await can hold, so that its cancel may go on to them. */
public final class Ownership {
    /** Those of Fermata's methods that take futures as they are, and pass a cancel on. */
    private static final Set<String> COMBINATORS =
            Set.of("createTask", "gather", "gatherSettled", "race", "waitFor", "zip");

    private Ownership() {}

    /** The positions of such futures among the operands, if this is a call of {@code gather} or the like. */
    public static List<Integer> ownedOperands(SourceFile file, TreePath path) {
        if (!(path.getLeaf() instanceof MethodInvocationTree call
                && COMBINATORS.contains(Syntax.lastName(call.getMethodSelect()))
                && file.element(call) instanceof ExecutableElement method
                && method.getModifiers().contains(Modifier.STATIC)
                && Signatures.owner(method).getQualifiedName().toString().startsWith("dev.fermata.")
                && hasAwaits(Signatures.owner(method)))) {
            return List.of();
        }
        TreePath holder = call.getArguments().size() == 1
                        && isListOf(file, call.getArguments().get(0))
                ? new TreePath(path, call.getArguments().get(0))
                : path;
        List<? extends ExpressionTree> operands = ((MethodInvocationTree) holder.getLeaf()).getArguments();
        return IntStream.range(0, operands.size())
                .filter(i -> isOwned(file, new TreePath(holder, operands.get(i))))
                .boxed()
                .toList();
    }

    private static boolean isListOf(SourceFile file, Tree tree) {
        return tree instanceof MethodInvocationTree call
                && Syntax.lastName(call.getMethodSelect()).equals("of")
                && Api.isNamed(file.symbol(call).getEnclosingElement(), List.class.getName());
    }

    private static boolean hasAwaits(TypeElement owner) {
        return Api.isNamed(owner, Api.ASYNCIO)
                || owner.getEnclosedElements().stream().anyMatch(AwaitAdapter::marks);
    }

    /** Whether it is a call of {@code from}, Fermata's or an adapter's, with such a future. */
    public static boolean isOwnedWait(SourceFile file, TreePath path) {
        return path.getLeaf() instanceof MethodInvocationTree call
                && call.getArguments().size() == 1
                && Syntax.lastName(call.getMethodSelect()).equals("from")
                && file.element(call) instanceof ExecutableElement method
                && method.getModifiers().contains(Modifier.STATIC)
                && Api.is(file.type(call), Api.COROUTINE)
                && hasAwaits(Signatures.owner(method))
                && isOwned(file, new TreePath(path, call.getArguments().get(0)));
    }

    /** Whether the expression gives a future that has just been made, and that nothing else gets to see. */
    public static boolean isOwned(SourceFile file, TreePath path) {
        Tree tree = path.getLeaf();
        if (tree instanceof ParenthesizedTree parentheses) {
            return isOwned(file, new TreePath(path, parentheses.getExpression()));
        } else if (tree instanceof ConditionalExpressionTree choice) {
            return isOwned(file, new TreePath(path, choice.getTrueExpression()))
                    && isOwned(file, new TreePath(path, choice.getFalseExpression()));
        } else if (tree instanceof MethodInvocationTree) {
            return file.element(tree) instanceof ExecutableElement method && startsWork(file, method);
        }
        return tree instanceof IdentifierTree
                && file.element(tree) instanceof VariableElement local
                && local.getKind() == ElementKind.LOCAL_VARIABLE
                && isFuture(file, local.asType())
                && isOnlyUse(file, path, local);
    }

    private static boolean startsWork(SourceFile file, ExecutableElement method) {
        if (Api.makesAsync(method) || ReturnAdapters.isAdapter(method)) {
            return !method.getModifiers().contains(Modifier.ABSTRACT) && isFuture(file, method.getReturnType());
        }
        return method.getSimpleName().contentEquals("sendAsync")
                && Api.isNamed(method.getEnclosingElement(), "java.net.http.HttpClient");
    }

    private static boolean isFuture(SourceFile file, TypeMirror type) {
        return type.getKind() == TypeKind.DECLARED
                && (AsyncBody.Kind.returning(type) == AsyncBody.Kind.FUTURE
                        || file.returnAdapters(type).stream()
                                .anyMatch(adapter -> adapter instanceof ReturnAdapter known && !known.isCold()));
    }

    /** A use in a loop, a plain lambda or a cold builder that lies inside the variable's scope stands for many. */
    private static boolean isOnlyUse(SourceFile file, TreePath use, Element local) {
        for (TreePath path = use.getParentPath(); path != null; path = path.getParentPath()) {
            Tree around = path.getLeaf();
            if (around instanceof BlockTree || around instanceof CaseTree) {
                for (Tree statement : Syntax.children(around)) {
                    if (statement instanceof VariableTree variable && local.equals(file.element(variable))) {
                        return variable.getInitializer() != null
                                && uses(
                                                file,
                                                around instanceof CaseTree
                                                        ? path.getParentPath().getLeaf()
                                                        : around,
                                                local)
                                        == 1
                                && isOwned(file, new TreePath(new TreePath(path, variable), variable.getInitializer()));
                    }
                }
            } else if (mayRepeat(file, path)) {
                return false;
            }
        }
        return false;
    }

    private static boolean mayRepeat(SourceFile file, TreePath path) {
        return switch (path.getLeaf().getKind()) {
            case FOR_LOOP, ENHANCED_FOR_LOOP, WHILE_LOOP, DO_WHILE_LOOP, METHOD, CLASS -> true;
            case LAMBDA_EXPRESSION ->
                Intrinsic.of(file, Syntax.outsideParentheses(path).getLeaf()) != Intrinsic.ASYNC;
            case METHOD_INVOCATION -> isCold(AsyncBody.at(file, path));
            default -> false;
        };
    }

    private static boolean isCold(@Nullable AsyncBody block) {
        return block != null && block.adapter() != null && block.adapter().isCold();
    }

    /** Counts no further than two. */
    private static int uses(SourceFile file, Tree scope, Element local) {
        int[] count = {0};
        Syntax.walk(scope, tree -> {
            if (tree instanceof IdentifierTree name
                    && name.getName().equals(local.getSimpleName())
                    && local.equals(file.element(tree))) {
                count[0]++;
            }
            return count[0] < 2;
        });
        return count[0];
    }
}
