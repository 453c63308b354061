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
import dev.fermata.processor.ir.VarType;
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
 * f(a(), await(x), b())   =>   A aResult = a(); await(x); f(aResult, machine.awaited(), b())
 * }</pre>
 */
final class Operands {
    private static final Set<String> FIXED_NAMES = Set.of("this", "super", "class");

    private final Translation t;

    Operands(Translation translation) {
        this.t = translation;
    }

    Code lowerInOrder(ExpressionTree tree) {
        List<Operand> operands = Operand.of(t.file, tree);
        int last = operands.size() - 1;
        while (!t.holdsAwait(operands.get(last).tree())) {
            last--;
        }
        Map<Tree, Code> replaced = new HashMap<>();
        for (Operand operand : operands.subList(0, last)) {
            fix(operand, t.file.end(tree), replaced);
        }
        Operand awaiting = operands.get(last);
        replaced.put(awaiting.tree(), t.expressions.lower(awaiting.tree()));
        for (Operand operand : operands.subList(0, last + 1)) {
            replaced.computeIfPresent(operand.tree(), (key, value) -> refit(operand, value, tree));
        }
        if (tree instanceof NewClassTree) {
            // `new` may initialise its class, and so throw, before it evaluates its arguments.
            t.out.keepOutcome();
        }
        return new Copier(t, replaced).copy(tree);
    }

    /** Evaluates what a variable's location depends on, and gives the variable, to be used any number of times. */
    Code fixLocation(ExpressionTree variable, int until) {
        Map<Tree, Code> replaced = new HashMap<>();
        Operand.of(t.file, variable).forEach(operand -> fix(operand, until, replaced));
        return new Copier(t, replaced).copy(variable);
    }

    /** Java evaluates what stands before the dot even if the method is static. */
    void evaluateQualifier(MethodInvocationTree call) {
        Operand.of(t.file, call.getMethodSelect()).forEach(operand -> t.expressions.hold(operand.tree(), "unused"));
    }

    private void fix(Operand operand, int until, Map<Tree, Code> replaced) {
        ExpressionTree tree = operand.tree();
        boolean isThis = Syntax.lastName(tree).equals("this");
        if (isStable(tree, until) && (operand.step() == Operand.Step.NONE || isThis || t.file.isConstant(tree))) {
            return;
        }
        Code value = operand.step() == Operand.Step.TO_STRING ? t.expressions.primary(tree) : t.expressions.value(tree);
        if (operand.step() == Operand.Step.NONE && value.soleVariable() != null) {
            t.out.keepOutcome();
            replaced.put(tree, value);
            return;
        }
        Code converted = switch (operand.step()) {
            case NONE, UNBOX -> value;
            case NULL_CHECK -> t.call("nonNull", value);
            case TO_STRING -> Code.of("\"\" + ", value);
        };
        replaced.put(
                tree, Code.of(t.locals.hold(Hints.forValue(tree, operand.role()), typeFor(operand), converted, tree)));
    }

    private VarType typeFor(Operand operand) {
        int position = t.file.start(operand.tree());
        TypeMirror type = t.file.type(operand.tree());
        TypeMirror target = operand.target();
        if (operand.step() == Operand.Step.UNBOX) {
            return t.spelling.of(Objects.requireNonNull(Typing.unboxed(t.file, type)), position);
        } else if (operand.step() == Operand.Step.TO_STRING) {
            return t.spelling.of(t.typeOf(String.class), position);
        }
        // A reference widened to its parameter's type picks the same overload, and needs no cast that Java wouldn't
        // make.
        boolean widens = target != null
                && !type.getKind().isPrimitive()
                && !target.getKind().isPrimitive()
                && t.file.types().isSubtype(type, target);
        VarType wider = widens ? t.spelling.exact(Objects.requireNonNull(target), position) : null;
        return wider != null ? wider : t.spelling.of(type, position);
    }

    /** A written type has lost its captures; where the operand's place needs them, an unchecked cast stands in. */
    private Code refit(Operand operand, Code value, ExpressionTree whole) {
        TypeMirror target = operand.target();
        int position = t.file.start(operand.tree());
        if (target == null || value.soleVariable() == null || t.spelling.exact(target, position) != null) {
            return value;
        }
        TypeMirror type = t.file.type(operand.tree());
        Projection projection = t.spelling.projectionAt(position);
        TypeMirror written = projection.upward(type);
        if (projection.wasLossy() || t.file.types().isAssignable(written, target)) {
            return value;
        }
        if (!infersTypes(whole)) {
            return t.call("cast", value);
        }
        if (isRecaptured(type, position) || !asksForShape(whole, operand)) {
            return value;
        }
        VarType shaped = t.spelling.nearest(projection.withBounds(type), position);
        return Code.of(t.machine, ".<", shaped.code(), ">cast(", value, ")");
    }

    private boolean infersTypes(ExpressionTree whole) {
        boolean isGenericConstructor = whole instanceof NewClassTree
                && !((ExecutableElement) t.file.symbol(whole))
                        .getTypeParameters()
                        .isEmpty();
        return isGenericConstructor
                || ((whole instanceof MethodInvocationTree || whole instanceof NewClassTree)
                        && Typing.isPoly(t.file, whole));
    }

    /** Whether capturing the written type again gives as good a type: its captures are distinct and not nested. */
    private boolean isRecaptured(TypeMirror type, int position) {
        if (type.getKind() != TypeKind.DECLARED) {
            return true;
        }
        List<? extends TypeMirror> unwritten = ((DeclaredType) type)
                .getTypeArguments().stream()
                        .filter(argument -> t.spelling.exact(argument, position) == null)
                        .toList();
        return unwritten.stream().allMatch(argument -> argument.getKind() != TypeKind.DECLARED)
                && Set.copyOf(unwritten).size() == unwritten.size();
    }

    private boolean asksForShape(ExpressionTree whole, Operand operand) {
        List<? extends ExpressionTree> arguments = whole instanceof NewClassTree creation
                ? creation.getArguments()
                : ((MethodInvocationTree) whole).getArguments();
        List<? extends VariableElement> parameters = ((ExecutableElement) t.file.symbol(whole)).getParameters();
        int index = Math.min(arguments.indexOf(operand.tree()), parameters.size() - 1);
        return parameters.get(index).asType().getKind() == TypeKind.DECLARED;
    }

    /** Whether evaluating it has no effect, and gives the same value up to the given position. */
    boolean isStable(ExpressionTree operand, int until) {
        ExpressionTree tree = Syntax.skipParentheses(operand);
        if (t.file.isConstant(tree)
                && !t.holdsAwait(tree)
                && !(tree instanceof MemberSelectTree select && Typing.isValue(t.file, select.getExpression()))) {
            return true;
        } else if (tree instanceof MemberReferenceTree reference) {
            return !Typing.isValue(t.file, reference.getQualifierExpression());
        } else if (FIXED_NAMES.contains(Syntax.lastName(tree))) {
            return true;
        } else if (tree instanceof IdentifierTree) {
            Element variable = t.file.symbol(tree);
            return !variable.getKind().isField() && !t.variables.isAssignedIn(variable, t.file.end(tree), until);
        }
        return tree.getKind() == Tree.Kind.NULL_LITERAL || tree instanceof LambdaExpressionTree;
    }
}
