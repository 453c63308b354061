package dev.fermata.processor.translate;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.Typing;
import java.util.List;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/** Splits an await into a {@link Stmt.Suspend} and the call that takes its outcome. */
final class Awaits {
    private final Translation t;

    Awaits(Translation translation) {
        this.t = translation;
    }

    boolean isAwait(Tree tree) {
        return Intrinsic.of(t.file, tree).suspends();
    }

    /** How many have been translated. */
    int count() {
        return t.lines.size() - 1;
    }

    void forEffect(ExpressionTree await) {
        MethodInvocationTree call = (MethodInvocationTree) await;
        if (Intrinsic.of(t.file, call) != Intrinsic.EMIT) {
            t.out.add(Stmt.evaluate(outcome(start(call, null), Code.of())));
            return;
        }
        t.operands.evaluateQualifier(call);
        ExpressionTree item = call.getArguments().get(0);
        int line = t.file.line(call);
        Code typeArgument = Code.of();
        // The checker has had to pass such an item, since it can't tell what inference would make of it.
        if (Typing.isPoly(t.file, item) && !t.file.types().isAssignable(t.file.type(item), t.valueType())) {
            typeArgument = inBrackets(t.spelling.nearest(t.valueType(), t.file.start(call)));
            t.member.likelyErrors().put(line, Api.wrongItem(t.valueType()));
        }
        forEffect(Code.of(t.machine, ".", typeArgument, "emit(", t.expressions.lower(item), ")"), line, call);
    }

    /** An await that the user's code only implies. */
    void forEffect(Code operand, int line, Tree quoted) {
        suspend(operand, line, quoted);
        t.out.add(Stmt.evaluate(outcome(line, Code.of())));
    }

    /** Gives a variable that holds the value. */
    Code forValue(ExpressionTree await) {
        MethodInvocationTree call = (MethodInvocationTree) await;
        VarType type = typeOf(call);
        Local value = t.locals.temporary(Hints.forValue(call.getArguments().get(0), "awaited"), type);
        if (type.isWritable()) {
            t.out.addOutcome(value, outcome(start(call, null), inBrackets(type)));
        } else {
            // Only the operand can lend its type to the value.
            Local operand = t.locals.temporary("awaitable", type);
            t.out.addOutcome(value, Code.at(start(call, operand), t.call("awaited", new Part.Name(operand))));
        }
        return Code.of(value);
    }

    /** Gives the value, for the declaration of a variable. */
    Code forVariable(VarType variable, ExpressionTree await) {
        MethodInvocationTree call = (MethodInvocationTree) await;
        return variable.isWritable() && variable.equals(typeOf(call))
                ? outcome(start(call, null), Code.of())
                : forValue(call);
    }

    /** Awaits the coroutine of a {@code return other()}, and gives its value. */
    Code returned(ExpressionTree coroutine) {
        List<? extends TypeMirror> arguments = ((DeclaredType) t.body.gives()).getTypeArguments();
        Code value = t.expressions.lower(coroutine);
        Code operand = t.body.kind() == AsyncBody.Kind.FUTURE ? t.call("stage", value) : value;
        int line = t.file.line(coroutine);
        suspend(arguments.isEmpty() ? operand : withTarget(operand, coroutine, arguments.get(0)), line, coroutine);
        return outcome(line, Code.of());
    }

    private VarType typeOf(MethodInvocationTree call) {
        return t.spelling.of(t.file.type(call), t.file.start(call));
    }

    /** Adds the suspension, and gives its line. */
    private int start(MethodInvocationTree call, @Nullable Local holder) {
        t.operands.evaluateQualifier(call);
        List<? extends ExpressionTree> arguments = call.getArguments();
        ExpressionTree awaitable = arguments.get(0);
        Code operand;
        if (arguments.size() == 1 || t.operands.isStable(arguments.get(1), t.file.end(call))) {
            operand = t.expressions.lower(awaitable);
        } else {
            operand = Code.of(t.expressions.hold(awaitable, "awaitable"));
            t.expressions.hold(arguments.get(1), "unused");
        }
        ExecutableType overload = (ExecutableType) t.file.type(call.getMethodSelect());
        if (Api.is(overload.getParameterTypes().get(0), Api.COMPLETION_STAGE)) {
            operand = t.call(t.tries.givesResource(call) ? "resource" : "stage", operand);
        }
        if (holder != null) {
            t.out.add(new Stmt.Declare(holder, operand));
            operand = Code.of(holder);
        }
        TypeMirror value = overload.getReturnType();
        int line = t.file.line(t.file.end(call.getMethodSelect()));
        suspend(operand.soleVariable() != null ? operand : withTarget(operand, awaitable, value), line, call);
        return line;
    }

    /** What the operand inferred from the await's place in the code, it must now be told. */
    private Code withTarget(Code lowered, ExpressionTree operand, TypeMirror value) {
        VarType type = Typing.needsTarget(t.file, operand) && !(value instanceof WildcardType)
                ? t.spelling.exact(value, t.file.start(operand))
                : null;
        return type == null ? lowered : Code.of(t.machine, ".", inBrackets(type), "typed(", lowered, ")");
    }

    private static Code inBrackets(VarType type) {
        return Code.of("<", type.code(), ">");
    }

    void suspend(Code operand, int line, Tree quoted) {
        t.lines.add(line);
        t.out.add(new Stmt.Suspend(count(), operand, line, Texts.quote(t.file, quoted, line)));
    }

    Code outcome(int line, Code typeArgument) {
        return Code.at(line, t.machine, ".", typeArgument, "awaited()");
    }
}
