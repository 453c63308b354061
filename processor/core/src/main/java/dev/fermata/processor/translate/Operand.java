package dev.fermata.processor.translate;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * A part of an expression that Java always evaluates, and what it does to the value before it goes on to the next.
 *
 * @param role names a temporary for it
 * @param target the type that the value is converted to, where that is known
 */
record Operand(
        ExpressionTree tree,
        String role,
        Step step,
        @Nullable TypeMirror target) {
    /** What can throw or have a side effect. */
    enum Step {
        NONE,
        UNBOX,
        /** Also stands for unboxing, where a primitive temporary could change the choice of overload. */
        NULL_CHECK,
        TO_STRING
    }

    private Operand(ExpressionTree tree, String role) {
        this(tree, role, Step.NONE, null);
    }

    /** The expression's operands, in the order of evaluation. */
    static List<Operand> of(SourceFile file, ExpressionTree tree) {
        List<Operand> all = new ArrayList<>();
        if (tree instanceof MethodInvocationTree call) {
            all.addAll(of(file, call.getMethodSelect()));
            arguments(file, call, call.getArguments(), file.type(call.getMethodSelect()), all);
        } else if (tree instanceof NewClassTree creation) {
            if (creation.getEnclosingExpression() != null) {
                all.add(new Operand(creation.getEnclosingExpression(), "outer", Step.NULL_CHECK, null));
            }
            arguments(file, creation, creation.getArguments(), constructorType(file, creation), all);
        } else if (tree instanceof NewArrayTree array) {
            array.getDimensions().forEach(size -> all.add(number(file, size, "size")));
            if (array.getInitializers() != null) {
                TypeMirror component = ((ArrayType) file.type(array)).getComponentType();
                array.getInitializers().forEach(element -> all.add(converted(file, element, "element", component)));
            }
        } else if (tree instanceof AssignmentTree assignment) {
            all.addAll(of(file, Syntax.skipParentheses(assignment.getVariable())));
            all.add(new Operand(assignment.getExpression(), "value", Step.NONE, file.type(assignment.getVariable())));
        } else if (tree instanceof BinaryTree binary) {
            all.add(new Operand(binary.getLeftOperand(), "left", leftStep(file, binary), null));
            all.add(new Operand(binary.getRightOperand(), "right"));
        } else if (tree instanceof ArrayAccessTree element) {
            all.add(new Operand(element.getExpression(), "array"));
            all.add(number(file, element.getIndex(), "index"));
        } else {
            ExpressionTree only = onlyOperand(tree);
            if (only != null && Typing.isValue(file, only)) {
                all.add(new Operand(only, "target"));
            }
        }
        return all;
    }

    private static @Nullable ExpressionTree onlyOperand(ExpressionTree tree) {
        if (tree instanceof UnaryTree unary) {
            return unary.getExpression();
        } else if (tree instanceof CompoundAssignmentTree assignment) {
            return assignment.getVariable();
        }
        return switch (tree.getKind()) {
            case MEMBER_SELECT -> ((MemberSelectTree) tree).getExpression();
            case MEMBER_REFERENCE -> ((MemberReferenceTree) tree).getQualifierExpression();
            case TYPE_CAST -> ((TypeCastTree) tree).getExpression();
            case INSTANCE_OF -> ((InstanceOfTree) tree).getExpression();
            case CONDITIONAL_EXPRESSION -> ((ConditionalExpressionTree) tree).getCondition();
            case SWITCH_EXPRESSION -> Syntax.skipParentheses(((SwitchExpressionTree) tree).getExpression());
            default -> null;
        };
    }

    private static Step leftStep(SourceFile file, BinaryTree tree) {
        TypeMirror left = file.type(tree.getLeftOperand());
        boolean isBox = Typing.unboxed(file, left) != null;
        if (Typing.isString(file.type(tree))) {
            return isBox || left.getKind().isPrimitive() || Typing.isString(left) || left.getKind() == TypeKind.NULL
                    ? Step.NONE
                    : Step.TO_STRING;
        }
        boolean comparesReferences = (tree.getKind() == Tree.Kind.EQUAL_TO || tree.getKind() == Tree.Kind.NOT_EQUAL_TO)
                && !file.type(tree.getRightOperand()).getKind().isPrimitive();
        return isBox && !comparesReferences ? Step.UNBOX : Step.NONE;
    }

    private static Operand number(SourceFile file, ExpressionTree tree, String role) {
        return new Operand(tree, role, file.type(tree).getKind().isPrimitive() ? Step.NONE : Step.UNBOX, null);
    }

    private static Operand converted(SourceFile file, ExpressionTree tree, String role, TypeMirror target) {
        if (Syntax.skipParentheses(tree) instanceof MemberReferenceTree reference
                && Typing.isValue(file, reference.getQualifierExpression())) {
            // It has no type without its place, but only its qualifier has any effect.
            return new Operand(reference.getQualifierExpression(), "target", Step.NULL_CHECK, null);
        }
        boolean unboxes =
                target.getKind().isPrimitive() && !file.type(tree).getKind().isPrimitive();
        return new Operand(tree, role, unboxes ? Step.NULL_CHECK : Step.NONE, target);
    }

    private static TypeMirror constructorType(SourceFile file, NewClassTree creation) {
        return file.types().asMemberOf((DeclaredType) file.type(creation), file.symbol(creation));
    }

    private static void arguments(
            SourceFile file,
            Tree call,
            List<? extends ExpressionTree> arguments,
            TypeMirror signature,
            List<Operand> all) {
        ExecutableElement method = (ExecutableElement) file.symbol(call);
        List<? extends TypeMirror> parameters = ((ExecutableType) signature).getParameterTypes();
        // The constructor of `outer.new Inner() {}` takes the outer instance first.
        int skipped = call instanceof NewClassTree creation
                        && creation.getEnclosingExpression() != null
                        && creation.getClassBody() != null
                ? 1
                : 0;
        int last = parameters.size() - 1;
        for (int i = 0; i < arguments.size(); i++) {
            ExpressionTree argument = arguments.get(i);
            int index = Math.min(i + skipped, last);
            TypeMirror parameter = parameters.get(index);
            boolean isElement = index == last
                    && parameter.getKind() == TypeKind.ARRAY
                    && (arguments.size() + skipped > parameters.size()
                            || !file.types()
                                    .isAssignable(
                                            file.type(argument), file.types().erasure(parameter)));
            String role = index < method.getParameters().size()
                    ? method.getParameters().get(index).getSimpleName().toString()
                    : "";
            all.add(converted(
                    file,
                    argument,
                    role.matches("(arg|x)?\\d*") ? "argument" : role,
                    isElement ? ((ArrayType) parameter).getComponentType() : parameter));
        }
    }
}
