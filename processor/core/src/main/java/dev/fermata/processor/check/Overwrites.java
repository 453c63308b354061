package dev.fermata.processor.check;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.List;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** Finds a store in a local whose value is replaced before anything can read it. In doubt, it is read. */
final class Overwrites {
    private enum Fate {
        UNTOUCHED,
        REPLACED,
        UNKNOWN
    }

    private final SourceFile file;
    private final Element local;

    private Overwrites(SourceFile file, Element local) {
        this.file = file;
        this.local = local;
    }

    /** The path leads to a declaration or an assignment of the local. */
    static boolean isReplacedUnread(SourceFile file, TreePath store, Element local) {
        TreePath statement = store.getLeaf() instanceof VariableTree ? store : store.getParentPath();
        Overwrites overwrites = new Overwrites(file, local);
        return (statement.getLeaf() instanceof VariableTree || statement.getLeaf() instanceof ExpressionStatementTree)
                && !overwrites.survivesThrow(statement)
                && overwrites.after(statement, true) == Fate.REPLACED;
    }

    /** An exception can skip the second store, and leave the first value to a handler or to what follows it. */
    private boolean survivesThrow(TreePath statement) {
        for (Tree outer : statement) {
            if (outer instanceof TryTree attempt
                    && !Syntax.contains(attempt, tree -> tree instanceof VariableTree && isLocal(tree))
                    && (!attempt.getCatches().isEmpty() || reads(attempt.getFinallyBlock()))) {
                return true;
            }
        }
        return false;
    }

    /** The flag says whether the store runs whenever the statement does. */
    private Fate after(TreePath statement, boolean isCertain) {
        TreePath around = statement.getParentPath();
        Tree parent = around.getLeaf();
        return switch (parent.getKind()) {
            case BLOCK -> {
                Fate fate = following(((BlockTree) parent).getStatements(), statement.getLeaf());
                yield fate == Fate.UNTOUCHED ? after(around, isCertain) : fate;
            }
            case CASE -> {
                List<? extends Tree> statements = ((CaseTree) parent).getStatements();
                yield statements == null ? Fate.UNKNOWN : following(statements, statement.getLeaf());
            }
            case IF -> after(around, false);
            case SYNCHRONIZED, LABELED_STATEMENT, TRY -> after(around, isCertain);
            case FOR_LOOP, ENHANCED_FOR_LOOP, WHILE_LOOP, DO_WHILE_LOOP ->
                isCertain
                                && isBodyOf(parent, statement.getLeaf())
                                && !reads(parent)
                                && !Syntax.contains(parent, this::isJump)
                        ? Fate.REPLACED
                        : Fate.UNKNOWN;
            default -> Fate.UNKNOWN;
        };
    }

    private static boolean isBodyOf(Tree loop, Tree statement) {
        List<Tree> parts = Syntax.children(loop);
        return statement.equals(parts.get(loop instanceof DoWhileLoopTree ? 0 : parts.size() - 1));
    }

    private Fate following(List<? extends Tree> statements, Tree statement) {
        return inAll(statements.subList(statements.indexOf(statement) + 1, statements.size()));
    }

    private Fate inAll(List<? extends Tree> statements) {
        return statements.stream()
                .map(this::in)
                .filter(fate -> fate != Fate.UNTOUCHED)
                .findFirst()
                .orElse(Fate.UNTOUCHED);
    }

    private Fate in(@Nullable Tree statement) {
        if (statement == null) {
            return Fate.UNTOUCHED;
        } else if (statement instanceof BlockTree block) {
            return inAll(block.getStatements());
        } else if (statement instanceof ExpressionStatementTree line && assigns(line.getExpression())) {
            return reads(line) ? Fate.UNKNOWN : Fate.REPLACED;
        } else if (statement instanceof IfTree choice
                && !reads(choice.getCondition())
                && in(choice.getThenStatement()) == Fate.REPLACED
                && in(choice.getElseStatement()) == Fate.REPLACED) {
            return Fate.REPLACED;
        }
        boolean ends = statement instanceof ReturnTree || statement instanceof ThrowTree;
        return ends || reads(statement) || Syntax.contains(statement, this::isJump) ? Fate.UNKNOWN : Fate.UNTOUCHED;
    }

    private boolean isJump(Tree tree) {
        return switch (tree.getKind()) {
            case BREAK, CONTINUE, YIELD -> true;
            default -> false;
        };
    }

    private boolean assigns(Tree tree) {
        return tree instanceof AssignmentTree assignment && isLocal(Syntax.skipParentheses(assignment.getVariable()));
    }

    private boolean reads(@Nullable Tree tree) {
        if (tree instanceof AssignmentTree assignment && assigns(tree)) {
            return reads(assignment.getExpression());
        }
        return tree != null
                && (tree instanceof IdentifierTree
                        ? isLocal(tree)
                        : Syntax.children(tree).stream().anyMatch(this::reads));
    }

    private boolean isLocal(Tree tree) {
        return local.equals(file.element(tree));
    }
}
