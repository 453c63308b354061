package dev.fermata.processor.translate;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.AwaitAdapter;
import dev.fermata.processor.source.Factory;
import dev.fermata.processor.source.ReturnAdapter;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import dev.fermata.processor.source.VoidAdapter;
import java.util.Objects;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Writes the calls of adapters, which stand between other libraries' types and Fermata's. */
final class Adapted {
    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Spelling spelling;

    Adapted(Lowering lowering) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.spelling = lowering.spelling;
    }

    /** What to await for the operand of an adapter's await, whose parameter has this type in that call. */
    Code awaited(AwaitAdapter adapter, Code lowered, ExpressionTree operand, TypeMirror parameter) {
        boolean mayMislead = adapter.isViaOverloaded() && !isExactly(operand, parameter);
        return call(adapter.via(), mayMislead ? held(lowered, operand, parameter) : lowered, operand);
    }

    /** What to await, or go on with, for the operand of a {@code return}. */
    Code returned(ExpressionTree operand) {
        Code lowered = lowering.expressions.lower(operand);
        ReturnAdapter adapter = facts.body.adapter();
        if (adapter == null) {
            return lowered;
        }
        TypeMirror declared = ((ExecutableElement) file.symbol(facts.body.path().getLeaf())).getReturnType();
        boolean standsAlone = !Typing.needsTarget(file, operand) && isExactly(operand, declared);
        return call(adapter.via(), standsAlone ? lowered : held(lowered, operand, declared), operand);
    }

    /** Evaluates what stands before the dot of a finished value's call, which is itself left out. */
    void evaluateReceiver(MethodInvocationTree call) {
        Factory factory = facts.body.factoryOf(file, call);
        if (factory != null && factory.chain().size() > 1) {
            ExpressionTree receiver = ((MemberSelectTree) call.getMethodSelect()).getExpression();
            lowering.out.add(Stmt.evaluate(lowering.expressions.lower(Syntax.skipParentheses(receiver))));
        } else {
            lowering.operands.evaluateQualifier(call);
        }
    }

    /** The argument of a finished value's call, with the test for null that the factory would have made. */
    Code checked(MethodInvocationTree call, Code value) {
        Factory factory = facts.body.factoryOf(file, call);
        if (factory == null
                || !factory.rejectsNull()
                || isNeverNull(call.getArguments().get(0))) {
            return value;
        }
        Code objects = Code.of(spelling.name(Objects.class.getName(), file.start(call)));
        return Code.at(file.line(call), objects, ".requireNonNull(", value, ", \"value\")");
    }

    private boolean isNeverNull(ExpressionTree argument) {
        ExpressionTree tree = Syntax.skipParentheses(argument);
        return switch (tree.getKind()) {
            case NEW_CLASS, NEW_ARRAY, LAMBDA_EXPRESSION, MEMBER_REFERENCE, STRING_LITERAL, PLUS -> true;
            default -> file.type(tree).getKind().isPrimitive();
        };
    }

    Outline.@Nullable Wrapper outline() {
        ReturnAdapter adapter = facts.body.adapter();
        VoidAdapter taker = AsyncBody.voidAdapterOf(file, facts.body.path().getLeaf());
        ExecutableElement method = adapter != null ? adapter.method() : taker != null ? taker.via() : null;
        if (method == null) {
            return null;
        }
        return new Outline.Wrapper(
                spelling.ownerOf(method, file.start(facts.body.replaced())),
                method.getSimpleName().toString(),
                adapter != null && adapter.isCold(),
                adapter == null);
    }

    /** Whether the operand is of this very class. A choice or a lambda only has the type that its place gives it. */
    private boolean isExactly(ExpressionTree operand, TypeMirror type) {
        ExpressionTree tree = Syntax.skipParentheses(operand);
        return switch (tree.getKind()) {
            case CONDITIONAL_EXPRESSION, SWITCH_EXPRESSION, LAMBDA_EXPRESSION, MEMBER_REFERENCE, NULL_LITERAL -> false;
            default ->
                file.types()
                        .isSameType(
                                file.types().erasure(file.type(tree)),
                                file.types().erasure(type));
        };
    }

    /** A variable gives the operand the target that it had, and leaves only one overload to pick. */
    private Code held(Code lowered, ExpressionTree operand, TypeMirror type) {
        VarType target = spelling.nearest(type, file.start(operand));
        return Code.of(lowering.locals.hold(Hints.forValue(operand, "operand"), target, lowered));
    }

    private Code call(ExecutableElement via, Code argument, ExpressionTree where) {
        return Code.of(spelling.ownerOf(via, file.start(where)), ".", via.getSimpleName(), "(", argument, ")");
    }
}
