package dev.fermata.processor.source;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Questions about the shape of a tree. */
public final class Syntax {
    private Syntax() {}

    public static ExpressionTree skipParentheses(ExpressionTree tree) {
        return tree instanceof ParenthesizedTree inner ? skipParentheses(inner.getExpression()) : tree;
    }

    /** The nearest tree around this one that isn't a pair of parentheses. */
    public static TreePath outsideParentheses(TreePath path) {
        TreePath parent = path.getParentPath();
        return parent.getLeaf() instanceof ParenthesizedTree ? outsideParentheses(parent) : parent;
    }

    public static StatementTree skipLabels(StatementTree tree) {
        return tree instanceof LabeledStatementTree inner ? skipLabels(inner.getStatement()) : tree;
    }

    /** The last name in {@code a}, {@code x.a} or {@code x::a}; nothing for other trees. */
    public static String lastName(Tree tree) {
        if (tree instanceof IdentifierTree identifier) {
            return identifier.getName().toString();
        } else if (tree instanceof MemberSelectTree select) {
            return select.getIdentifier().toString();
        }
        return tree instanceof MemberReferenceTree reference
                ? reference.getName().toString()
                : "";
    }

    /** What the expression assigns or increments, if anything. */
    public static @Nullable ExpressionTree assigned(Tree tree) {
        if (tree instanceof AssignmentTree assignment) {
            return skipParentheses(assignment.getVariable());
        } else if (tree instanceof CompoundAssignmentTree assignment) {
            return skipParentheses(assignment.getVariable());
        }
        return switch (tree.getKind()) {
            case PREFIX_INCREMENT, PREFIX_DECREMENT, POSTFIX_INCREMENT, POSTFIX_DECREMENT ->
                skipParentheses(((UnaryTree) tree).getExpression());
            default -> null;
        };
    }

    /** The trees directly inside, also for kinds that are newer than the API we compile against. */
    public static List<Tree> children(Tree tree) {
        List<Tree> children = new ArrayList<>();
        tree.accept(
                new TreeScanner<@Nullable Void, @Nullable Void>() {
                    @Override
                    public @Nullable Void scan(@Nullable Tree child, @Nullable Void unused) {
                        if (child != null) {
                            children.add(child);
                        }
                        return null;
                    }
                },
                null);
        return children;
    }

    /** Visits the tree and, where the visitor returns true, what is inside. */
    public static void walk(Tree tree, Predicate<Tree> visitor) {
        new TreeScanner<@Nullable Void, @Nullable Void>() {
            @Override
            public @Nullable Void scan(@Nullable Tree next, @Nullable Void unused) {
                return next != null && visitor.test(next) ? super.scan(next, null) : null;
            }
        }.scan(tree, null);
    }

    /** Whether the code inside runs at some other time than the code around it. */
    public static boolean isOwnBody(Tree tree) {
        return switch (tree.getKind()) {
            case LAMBDA_EXPRESSION, CLASS, INTERFACE, ENUM, RECORD -> true;
            default -> false;
        };
    }

    /** Whether the test holds for the tree or for one inside it. */
    public static boolean contains(Tree tree, Predicate<Tree> test) {
        return test.test(tree) || children(tree).stream().anyMatch(child -> contains(child, test));
    }
}
