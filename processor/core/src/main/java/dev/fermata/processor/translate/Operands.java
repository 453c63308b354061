package dev.fermata.processor.translate;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import dev.fermata.processor.types.Projection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/**
 * Keeps Java's order of evaluation: the operands before an await go into temporaries, unless they can't change.
 *
 * <pre>{@code
 * f(a(), await(x), b())   =>   A aResult = a(); await(x); f(aResult, state.awaited(), b())
 * }</pre>
 */
final class Operands {
    private static final Set<String> FIXED_NAMES = Set.of("this", "super", "class");

    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Output out;
    private final Spelling spelling;

    Operands(Lowering lowering) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.out = lowering.out;
        this.spelling = lowering.spelling;
    }

    Code lowerInOrder(ExpressionTree tree) {
        List<Operand> operands = Operand.of(file, tree);
        int last = operands.size() - 1;
        while (!facts.holdsAwait(operands.get(last).tree())) {
            last--;
        }
        Map<Tree, Code> replaced = new HashMap<>();
        for (Operand operand : operands.subList(0, last)) {
            fix(operand, file.end(tree), replaced);
        }
        Operand awaiting = operands.get(last);
        replaced.put(awaiting.tree(), lowering.expressions.lower(awaiting.tree()));
        for (Operand operand : operands.subList(0, last + 1)) {
            replaced.computeIfPresent(operand.tree(), (key, value) -> refit(operand, value, tree));
        }
        if (tree instanceof NewClassTree) {
            // `new` may initialise its class, and so throw, before it evaluates its arguments.
            out.keepOutcome();
        }
        return new Copier(lowering, replaced).copy(tree);
    }

    /** Evaluates what a variable's location depends on, and gives the variable, to be used any number of times. */
    Code fixLocation(ExpressionTree variable, int until) {
        Map<Tree, Code> replaced = new HashMap<>();
        Operand.of(file, variable).forEach(operand -> fix(operand, until, replaced));
        return new Copier(lowering, replaced).copy(variable);
    }

    /** Java evaluates what stands before the dot even if the method is static. */
    void evaluateQualifier(MethodInvocationTree call) {
        Operand.of(file, call.getMethodSelect())
                .forEach(operand -> lowering.expressions.hold(operand.tree(), "unused"));
    }

    private void fix(Operand operand, int until, Map<Tree, Code> replaced) {
        ExpressionTree tree = operand.tree();
        boolean isThis = Syntax.lastName(tree).equals("this");
        if (isStable(tree, until) && (operand.step() == Operand.Step.NONE || isThis || file.isConstant(tree))) {
            return;
        }
        Code value = operand.step() == Operand.Step.TO_STRING
                ? lowering.expressions.primary(tree)
                : lowering.expressions.value(tree);
        if (operand.step() == Operand.Step.NONE && value.soleVariable() != null) {
            out.keepOutcome();
            replaced.put(tree, value);
            return;
        }
        if (operand.step() == Operand.Step.NONE && operand.target() != null && spelling.needsWitness(tree)) {
            out.keepOutcome();
            Local typed = lowering.locals.blank(Hints.forValue(tree, operand.role()), file.type(tree), tree);
            out.add(Stmt.evaluate(Code.assign(typed, value)));
            replaced.put(tree, Code.of(typed));
            return;
        }
        Code converted = switch (operand.step()) {
            case NONE, UNBOX -> value;
            case NULL_CHECK -> facts.call(MachineMethod.NON_NULL, value);
            case TO_STRING -> Code.of("\"\" + ", value);
        };
        replaced.put(
                tree,
                Code.of(lowering.locals.hold(Hints.forValue(tree, operand.role()), typeFor(operand), converted, tree)));
    }

    private VarType typeFor(Operand operand) {
        int position = file.start(operand.tree());
        TypeMirror type = file.type(operand.tree());
        TypeMirror target = operand.target();
        if (operand.step() == Operand.Step.UNBOX) {
            return spelling.of(Objects.requireNonNull(Typing.unboxed(file, type)), position);
        } else if (operand.step() == Operand.Step.TO_STRING) {
            return spelling.of(facts.typeOf(String.class), position);
        }
        // A reference widened to its parameter's type picks the same overload, and needs no cast that Java wouldn't
        // make.
        boolean widens = target != null
                && !type.getKind().isPrimitive()
                && !target.getKind().isPrimitive()
                && file.types().isSubtype(type, target);
        VarType wider = widens ? spelling.exact(Objects.requireNonNull(target), position) : null;
        return wider != null ? wider : spelling.of(type, position);
    }

    /** A written type has lost its captures; where the operand's place needs them, an unchecked cast stands in. */
    private Code refit(Operand operand, Code value, ExpressionTree whole) {
        TypeMirror target = operand.target();
        int position = file.start(operand.tree());
        Local variable = value.soleVariable();
        if (target == null || variable == null || spelling.exact(target, position) != null) {
            return value;
        }
        TypeMirror type = file.type(operand.tree());
        Projection projection = spelling.projectionAt(position);
        TypeMirror written = projection.upward(type);
        boolean keepsType = projection.wasLossy()
                && !(variable.type().equals(spelling.nearest(type, position)) && spelling.isAccessible(target));
        if (keepsType || file.types().isAssignable(written, target)) {
            return value;
        }
        if (!infersTypes(whole)) {
            return facts.call(MachineMethod.CAST, value);
        }
        if (projection.wasLossy() || isRecaptured(type, position) || !asksForShape(whole, operand)) {
            return value;
        }
        VarType shaped = spelling.nearest(projection.withBounds(type), position);
        return facts.call(Code.of("<", shaped.code(), ">"), MachineMethod.CAST, value);
    }

    private boolean infersTypes(ExpressionTree whole) {
        boolean isGenericConstructor = whole instanceof NewClassTree
                && !((ExecutableElement) file.symbol(whole)).getTypeParameters().isEmpty();
        return isGenericConstructor
                || ((whole instanceof MethodInvocationTree || whole instanceof NewClassTree)
                        && Typing.isPoly(file, whole));
    }

    /** Whether capturing the written type again gives as good a type: its captures are distinct and not nested. */
    private boolean isRecaptured(TypeMirror type, int position) {
        if (type.getKind() != TypeKind.DECLARED) {
            return true;
        }
        List<? extends TypeMirror> unwritten = ((DeclaredType) type)
                .getTypeArguments().stream()
                        .filter(argument -> spelling.exact(argument, position) == null)
                        .toList();
        return unwritten.stream().allMatch(argument -> argument.getKind() != TypeKind.DECLARED)
                && Set.copyOf(unwritten).size() == unwritten.size();
    }

    private boolean asksForShape(ExpressionTree whole, Operand operand) {
        List<? extends ExpressionTree> arguments = whole instanceof NewClassTree creation
                ? creation.getArguments()
                : ((MethodInvocationTree) whole).getArguments();
        List<? extends VariableElement> parameters = ((ExecutableElement) file.symbol(whole)).getParameters();
        int index = Math.min(arguments.indexOf(operand.tree()), parameters.size() - 1);
        return parameters.get(index).asType().getKind() == TypeKind.DECLARED;
    }

    /** Whether evaluating it has no effect, and gives the same value up to the given position. */
    boolean isStable(ExpressionTree operand, int until) {
        ExpressionTree tree = Syntax.skipParentheses(operand);
        if (file.isConstant(tree)
                && !facts.holdsAwait(tree)
                && !(tree instanceof MemberSelectTree select && Typing.isValue(file, select.getExpression()))) {
            return true;
        } else if (tree instanceof MemberReferenceTree reference) {
            return !Typing.isValue(file, reference.getQualifierExpression());
        } else if (FIXED_NAMES.contains(Syntax.lastName(tree))) {
            return true;
        } else if (tree instanceof IdentifierTree) {
            Element variable = file.symbol(tree);
            return !variable.getKind().isField() && !facts.variables.isAssignedIn(variable, file.end(tree), until);
        }
        return tree.getKind() == Tree.Kind.NULL_LITERAL || tree instanceof LambdaExpressionTree;
    }
}
