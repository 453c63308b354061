package dev.fermata.processor.translate;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.Syntax;

/**
 * Takes the awaits out of an expression. Each method adds the statements that must run first, and gives what is left,
 * which the caller must put into its next statement, exactly once.
 */
final class Expressions {
    private final Translation t;

    Expressions(Translation translation) {
        this.t = translation;
    }

    Code lower(ExpressionTree tree) {
        if (!t.holdsAwait(tree)) {
            return t.copy(tree);
        } else if (t.awaits.isAwait(tree)) {
            return t.awaits.forValue(tree);
        } else if (tree instanceof ParenthesizedTree parentheses) {
            Code inner = lower(parentheses.getExpression());
            return inner.soleVariable() != null ? inner : Code.of("(", inner, ")");
        } else if (tree instanceof BinaryTree binary && isShortCircuit(binary)) {
            return shortCircuit(binary);
        } else if (tree instanceof ConditionalExpressionTree choice
                && (t.holdsAwait(choice.getTrueExpression()) || t.holdsAwait(choice.getFalseExpression()))) {
            return conditional(choice);
        } else if (tree instanceof SwitchExpressionTree choice && t.suspensions.inAny(choice.getCases())) {
            return t.switches.expression(choice);
        } else if (tree instanceof CompoundAssignmentTree assignment && t.holdsAwait(assignment.getExpression())) {
            return new CompoundAssignment(t, assignment).lower();
        }
        return t.operands.lowerInOrder(tree);
    }

    /** As {@link #lower}, but also valid outside a declaration if it is an array initialiser. */
    Code value(ExpressionTree tree) {
        Code code = lower(tree);
        return tree instanceof NewArrayTree array && array.getType() == null
                ? Code.of(
                        "new ",
                        t.spelling
                                .nearest(t.file.type(tree), t.file.start(tree))
                                .code(),
                        " ",
                        code)
                : code;
    }

    /** As {@link #value}, for a variable of the given type. */
    Code valueFor(VarType type, ExpressionTree tree) {
        return t.awaits.isAwait(tree) ? t.awaits.forVariable(type, tree) : value(tree);
    }

    /** Evaluates the expression into a new temporary. */
    Local hold(ExpressionTree tree, String role) {
        Code value = value(tree);
        Local already = value.soleVariable();
        if (already != null) {
            t.out.keepOutcome();
            return already;
        }
        return t.locals.hold(
                Hints.forValue(tree, role), t.spelling.of(t.file.type(tree), t.file.start(tree)), value, tree);
    }

    /** A condition that can be an operand of {@code &&}, {@code ||} or {@code ?:} if it is put in parentheses. */
    Code condition(ExpressionTree tree) {
        return lower(tree instanceof ParenthesizedTree parentheses ? parentheses.getExpression() : tree);
    }

    Code negated(ExpressionTree condition) {
        return Code.of("!", primary(Syntax.skipParentheses(condition)));
    }

    /** The expression, in parentheses unless no operator binds tighter. */
    Code primary(ExpressionTree tree) {
        Code code = lower(tree);
        return switch (tree.getKind()) {
            case IDENTIFIER, MEMBER_SELECT, METHOD_INVOCATION, ARRAY_ACCESS, PARENTHESIZED, NEW_CLASS -> code;
            default -> code.soleVariable() != null ? code : Code.of("(", code, ")");
        };
    }

    private boolean isShortCircuit(BinaryTree tree) {
        return (tree.getKind() == Tree.Kind.CONDITIONAL_AND || tree.getKind() == Tree.Kind.CONDITIONAL_OR)
                && t.holdsAwait(tree.getRightOperand());
    }

    private Code shortCircuit(BinaryTree tree) {
        boolean isAnd = tree.getKind() == Tree.Kind.CONDITIONAL_AND;
        Code left = lower(tree.getLeftOperand());
        Local earlier = left.soleVariable();
        Local result = earlier != null && tree.getLeftOperand() instanceof BinaryTree
                ? earlier
                : t.locals.hold(isAnd ? "allTrue" : "anyTrue", VarType.BOOLEAN, left);
        t.out.add(new Stmt.If(
                Code.of(isAnd ? "" : "!", result), assign(result, tree.getRightOperand()), Stmt.Block.EMPTY));
        return Code.of(result);
    }

    /** The variable has the type of the whole, so assigning a branch to it promotes or unboxes as Java would. */
    private Code conditional(ConditionalExpressionTree tree) {
        Local result = t.locals.blank("chosen", t.file.type(tree), tree);
        Code condition = condition(tree.getCondition());
        t.out.add(new Stmt.If(
                condition, assign(result, tree.getTrueExpression()), assign(result, tree.getFalseExpression())));
        return Code.of(result);
    }

    private Stmt.Block assign(Local variable, ExpressionTree value) {
        return t.out.block(() -> t.out.add(Stmt.evaluate(Code.assign(variable, lower(value)))));
    }
}
