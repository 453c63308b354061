package dev.fermata.processor.translate;

import com.sun.source.tree.AssignmentTree;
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
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;

/**
 * Takes the awaits out of an expression. Each method adds the statements that must run first, and gives what is left,
 * which the caller must put into its next statement, exactly once.
 */
final class Expressions {
    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Output out;
    private final Spelling spelling;

    Expressions(Lowering lowering) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.out = lowering.out;
        this.spelling = lowering.spelling;
    }

    Code lower(ExpressionTree tree) {
        if (!facts.holdsAwait(tree)) {
            return lowering.copy(tree);
        } else if (lowering.awaits.isAwait(tree)) {
            return lowering.awaits.forValue(tree);
        } else if (tree instanceof ParenthesizedTree parentheses) {
            Code inner = lower(parentheses.getExpression());
            return inner.soleVariable() != null ? inner : Code.of("(", inner, ")");
        } else if (tree instanceof BinaryTree binary && isShortCircuit(binary)) {
            return shortCircuit(binary);
        } else if (tree instanceof ConditionalExpressionTree choice
                && (facts.holdsAwait(choice.getTrueExpression()) || facts.holdsAwait(choice.getFalseExpression()))) {
            return conditional(choice);
        } else if (tree instanceof SwitchExpressionTree choice && facts.suspensions.inAny(choice.getCases())) {
            return lowering.switches.expression(choice);
        } else if (tree instanceof CompoundAssignmentTree assignment && facts.holdsAwait(assignment.getExpression())) {
            return new CompoundAssignment(lowering, assignment).lower();
        }
        return lowering.operands.lowerInOrder(tree);
    }

    /** As {@link #lower}, but also valid outside a declaration if it is an array initialiser. */
    Code value(ExpressionTree tree) {
        Code code = lower(tree);
        return tree instanceof NewArrayTree array && array.getType() == null
                ? Code.of(
                        "new ",
                        spelling.nearest(file.type(tree), file.start(tree)).code(),
                        " ",
                        code)
                : code;
    }

    /** As {@link #value}, for a variable of the given type. */
    Code valueFor(VarType type, ExpressionTree tree) {
        return lowering.awaits.isAwait(tree) ? lowering.awaits.forVariable(type, tree) : value(tree);
    }

    /** Evaluates the expression into a new temporary. */
    Local hold(ExpressionTree tree, String role) {
        Code value = value(tree);
        Local already = value.soleVariable();
        if (already != null) {
            out.keepOutcome();
            return already;
        }
        return lowering.locals.hold(
                Hints.forValue(tree, role), spelling.of(file.type(tree), file.start(tree)), value, tree);
    }

    /** A condition without its parentheses, which knows whether it needs them {@linkplain Code#asOperand again}. */
    Code condition(ExpressionTree tree) {
        ExpressionTree bare = tree instanceof ParenthesizedTree parentheses ? parentheses.getExpression() : tree;
        Code code = lower(bare);
        boolean isLoose = bare.getKind() == Tree.Kind.CONDITIONAL_OR
                || bare instanceof ConditionalExpressionTree
                || bare instanceof AssignmentTree
                || bare instanceof CompoundAssignmentTree;
        return isLoose && code.soleVariable() == null ? Code.of(new Part.Loose(), code) : code;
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
                && facts.holdsAwait(tree.getRightOperand());
    }

    private Code shortCircuit(BinaryTree tree) {
        boolean isAnd = tree.getKind() == Tree.Kind.CONDITIONAL_AND;
        Code left = lower(tree.getLeftOperand());
        Local earlier = left.soleVariable();
        Local result = earlier != null && tree.getLeftOperand() instanceof BinaryTree
                ? earlier
                : lowering.locals.hold(isAnd ? "allTrue" : "anyTrue", VarType.BOOLEAN, left);
        out.add(new Stmt.If(
                Code.of(isAnd ? "" : "!", result), assign(result, tree.getRightOperand()), Stmt.Sequence.EMPTY));
        return Code.of(result);
    }

    /** The variable has the type of the whole, so assigning a branch to it promotes or unboxes as Java would. */
    private Code conditional(ConditionalExpressionTree tree) {
        Local result = lowering.locals.blank("chosen", file.type(tree), tree);
        Code condition = condition(tree.getCondition());
        out.add(new Stmt.If(
                condition, assign(result, tree.getTrueExpression()), assign(result, tree.getFalseExpression())));
        return Code.of(result);
    }

    private Stmt.Sequence assign(Local variable, ExpressionTree value) {
        return out.block(() -> out.add(Stmt.evaluate(Code.assign(variable, lower(value)))));
    }
}
