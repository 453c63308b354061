package dev.fermata.processor.translate;

import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import java.util.HashMap;
import java.util.Map;
import javax.lang.model.type.TypeMirror;

/** {@code a[i] += await(x)} finds its variable once, and reads it before the await. */
final class CompoundAssignment {
    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Spelling spelling;
    private final CompoundAssignmentTree tree;
    private final ExpressionTree variable;

    CompoundAssignment(Lowering lowering, CompoundAssignmentTree tree) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.spelling = lowering.spelling;
        this.tree = tree;
        this.variable = Syntax.skipParentheses(tree.getVariable());
    }

    Code lower() {
        TypeMirror type = file.type(variable);
        ExpressionTree operand = tree.getExpression();
        boolean isPlainValue = type.getKind().isPrimitive() || Typing.isString(type);
        if (isPlainValue && lowering.operands.isStable(variable, file.end(tree))) {
            Map<Tree, Code> replaced = new HashMap<>(Map.of(operand, lowering.expressions.lower(operand)));
            return new Copier(lowering, replaced).copy(tree);
        }
        Code place = lowering.operands.fixLocation(variable, file.end(tree));
        TypeMirror unboxed = Typing.unboxed(file, type);
        boolean joins = !type.getKind().isPrimitive() && unboxed == null;
        TypeMirror held = joins ? facts.typeOf(String.class) : unboxed != null ? unboxed : type;
        Local before = lowering.locals.hold(
                Hints.forPart(variable, "before"),
                spelling.of(held, file.start(tree)),
                joins && !isPlainValue ? Code.of("\"\" + ", place) : place);
        Code result;
        if (joins || (isWide(held) && file.types().isAssignable(file.type(operand), held))) {
            result = Code.of(before, " ", operator(), " ", lowering.expressions.primary(operand));
        } else {
            // The operator narrows its result, which it can as well do in the temporary.
            result = Code.of("(", before, " ", operator(), "= ", lowering.expressions.lower(operand), ")");
        }
        Local local = lowering.locals.namedBy(variable);
        Code assignment = Code.of(place, " = ", result);
        return local == null ? assignment : Code.of(assignment, Part.Effect.assignment(local));
    }

    private static boolean isWide(TypeMirror type) {
        return switch (type.getKind()) {
            case BYTE, SHORT, CHAR -> false;
            default -> true;
        };
    }

    private String operator() {
        return switch (tree.getKind()) {
            case PLUS_ASSIGNMENT -> "+";
            case MINUS_ASSIGNMENT -> "-";
            case MULTIPLY_ASSIGNMENT -> "*";
            case DIVIDE_ASSIGNMENT -> "/";
            case REMAINDER_ASSIGNMENT -> "%";
            case AND_ASSIGNMENT -> "&";
            case OR_ASSIGNMENT -> "|";
            case XOR_ASSIGNMENT -> "^";
            case LEFT_SHIFT_ASSIGNMENT -> "<<";
            case RIGHT_SHIFT_ASSIGNMENT -> ">>";
            case UNSIGNED_RIGHT_SHIFT_ASSIGNMENT -> ">>>";
            default -> throw new IllegalStateException("no rule for " + tree.getKind());
        };
    }
}
