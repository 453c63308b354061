package dev.fermata.processor.translate;

import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.AwaitAdapter;
import dev.fermata.processor.source.Factory;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.Items;
import dev.fermata.processor.source.Ownership;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/** Splits an await into a {@link Stmt.Suspend} and the call that takes its outcome. */
final class Awaits {
    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Output out;
    private final Spelling spelling;
    private final List<Integer> lines = new ArrayList<>();

    /** The awaits whose value the body returns as it is. */
    private final Set<Tree> passedOn = new HashSet<>();

    private boolean awaitsCoroutines;

    Awaits(Lowering lowering) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.out = lowering.out;
        this.spelling = lowering.spelling;
        lines.add(file.line(facts.body.replaced()));
    }

    /** The line of the declaration, and then that of each await. */
    List<Integer> lines() {
        return List.copyOf(lines);
    }

    /** Whether an operand may be the call of another async method. */
    boolean awaitsCoroutines() {
        return awaitsCoroutines;
    }

    boolean isAwait(Tree tree) {
        return Intrinsic.of(file, tree).suspends();
    }

    /** Whether the tree is a loop over an async iterator. */
    boolean isAwaitEach(Tree tree) {
        return tree instanceof EnhancedForLoopTree loop
                && Intrinsic.of(file, Syntax.skipParentheses(loop.getExpression())) == Intrinsic.AWAIT_EACH;
    }

    /** Notes the expression that gives the body's value, before it is translated. */
    void noteReturned(ExpressionTree value) {
        ExpressionTree tree = Syntax.skipParentheses(value);
        Suspensions.branches(tree).forEach(this::noteReturned);
        if (tree instanceof MethodInvocationTree && Intrinsic.of(file, tree) == Intrinsic.AWAIT && mayPassValueOn()) {
            passedOn.add(tree);
        }
    }

    /** A future may have many readers, and a framework has its own way to discard. */
    private boolean mayPassValueOn() {
        AsyncBody.Kind kind = facts.body.kind();
        return (kind == AsyncBody.Kind.COROUTINE || kind == AsyncBody.Kind.VALUE_BLOCK)
                && facts.body.adapter() == null
                && !facts.body.givesFuture()
                && !Api.is(facts.valueType(), Void.class.getName());
    }

    /** The class that the body's machine extends, once the body has been translated. */
    String machineClass() {
        if (passedOn.isEmpty()) {
            return Api.STATE_MACHINE;
        }
        return passedOn.stream().anyMatch(this::isFollowedByCleanup) ? Api.GUARDED_MACHINE : Api.PASSING_MACHINE;
    }

    private boolean isFollowedByCleanup(Tree await) {
        for (TreePath path = facts.pathTo(await); path.getLeaf() != facts.body.code(); path = path.getParentPath()) {
            Tree around = path.getLeaf();
            if (around instanceof TryTree attempt
                    ? attempt.getFinallyBlock() != null
                            || !attempt.getResources().isEmpty()
                    : isAwaitEach(around)) {
                return true;
            }
        }
        return false;
    }

    private Code passedOnIf(Tree await, Code operand) {
        return passedOn.contains(await) ? facts.call(MachineMethod.PASS_ON, operand) : operand;
    }

    private Code ownedIf(ExpressionTree future, Code wait) {
        return Ownership.isOwned(file, facts.pathTo(future)) ? Code.of(startOfOwned(future), wait, ")") : wait;
    }

    /** The method is static, so that a lambda which calls it captures no more than it did. */
    Code startOfOwned(Tree place) {
        return Code.of(spelling.name(Api.STATE_MACHINE, file.start(place)), ".", MachineMethod.OWNED, "(");
    }

    /** How many have been translated. */
    int count() {
        return lines.size() - 1;
    }

    void forEffect(ExpressionTree await) {
        MethodInvocationTree call = (MethodInvocationTree) await;
        if (Intrinsic.of(file, call) != Intrinsic.EMIT) {
            start(call, null);
            out.add(Stmt.evaluate(outcome()));
            return;
        }
        lowering.operands.evaluateQualifier(call);
        ExpressionTree item = call.getArguments().get(0);
        int line = file.line(call);
        if (Items.needsConversion(file, item, facts.valueType())) {
            emit(facts.call(MachineMethod.EMIT, converted(item)), call);
            return;
        }
        Code typeArgument = Code.of();
        // The checker has had to pass such an item, since it can't tell what inference would make of it.
        if (Typing.isPoly(file, item) && !file.types().isAssignable(file.type(item), facts.valueType())) {
            typeArgument = inBrackets(spelling.nearest(facts.valueType(), file.start(call)));
            facts.member.likelyErrors().put(line, Api.wrongItem(facts.valueType()));
        }
        emit(facts.call(typeArgument, MachineMethod.EMIT, lowering.expressions.lower(item)), call);
    }

    /** The item as the primitive in the generator's box. */
    private Code converted(ExpressionTree item) {
        TypeMirror primitive = Objects.requireNonNull(Typing.unboxed(file, facts.valueType()));
        int position = file.start(item);
        Code cast = Code.of("(", spelling.of(primitive, position).code(), ") ");
        TypeMirror type = file.type(Syntax.skipParentheses(item));
        if (type.getKind().isPrimitive()) {
            return Code.of(cast, lowering.expressions.primary(item));
        }
        // A cast would be the target of a generic call or a choice, whose branches may be boxes of several kinds.
        Local boxed = lowering.locals.hold(
                "item", spelling.of(facts.typeOf(Object.class), position), lowering.expressions.lower(item));
        Code isLetter = Code.of(boxed, " instanceof ", spelling.name(Character.class.getName(), position));
        String getter = primitive.getKind() == TypeKind.CHAR
                ? "int"
                : primitive.getKind().name().toLowerCase(Locale.ROOT);
        Code number = Code.of("((", spelling.name(Number.class.getName(), position), ") ", boxed, ").", getter);
        return Code.of(cast, "(", isLetter, " ? (char) ", boxed, " : ", number, "Value())");
    }

    /** An await that the user's code only implies. */
    void forEffect(Code operand, int line, String meaning) {
        suspend(operand, line, meaning);
        out.add(Stmt.evaluate(outcome()));
    }

    /** A generator's wait for its consumer, which the given call starts. */
    void emit(Code start, Tree source) {
        addSuspension(Code.at(file.line(source), start), file.line(source), Texts.excerpt(file, source));
        out.add(Stmt.evaluate(outcome()));
    }

    /** Gives a variable that holds the value. */
    Code forValue(ExpressionTree await) {
        MethodInvocationTree call = (MethodInvocationTree) await;
        VarType type = typeOf(call);
        Local value =
                lowering.locals.temporary(Hints.forValue(call.getArguments().get(0), "awaited"), type);
        if (type.isWritable()) {
            start(call, null);
            out.addOutcome(value, facts.call(inBrackets(type), MachineMethod.AWAITED));
        } else if (!spelling.isAccessible(file.type(call))) {
            start(call, null);
            out.addOutcome(value, spelling.restorable(file.type(call), outcome(), file.start(call)));
        } else if (hasTarget(call) && spelling.needsWitness(call)) {
            TypeMirror awaitable =
                    file.types().getDeclaredType(file.elements().getTypeElement(Api.COROUTINE), file.type(call));
            Code witness = Objects.requireNonNull(spelling.nullOf(awaitable, call));
            start(call, null);
            out.addOutcome(value, facts.call(MachineMethod.AWAITED, witness));
        } else {
            // Only the operand can lend its type to the value.
            Local operand = lowering.locals.temporary("awaitable", type);
            start(call, operand);
            out.addOutcome(value, facts.call(MachineMethod.AWAITED, new Part.Name(operand)));
        }
        return Code.of(value);
    }

    private boolean hasTarget(MethodInvocationTree await) {
        return Typing.isPoly(file, await.getArguments().get(0))
                && switch (Syntax.outsideParentheses(facts.pathTo(await))
                        .getLeaf()
                        .getKind()) {
                    case VARIABLE, MEMBER_SELECT, ENHANCED_FOR_LOOP -> false;
                    default -> true;
                };
    }

    /** Gives the value, for the declaration of a variable. */
    Code forVariable(VarType variable, ExpressionTree await) {
        MethodInvocationTree call = (MethodInvocationTree) await;
        if (!variable.isWritable() || !variable.equals(typeOf(call))) {
            return forValue(call);
        }
        start(call, null);
        return outcome();
    }

    /** Awaits the coroutine of a {@code return other()}, and gives its value. */
    Code returned(ExpressionTree coroutine) {
        List<? extends TypeMirror> arguments = ((DeclaredType) facts.body.gives()).getTypeArguments();
        Code value = lowering.adapted.returned(coroutine);
        awaitsCoroutines |= facts.body.kind() == AsyncBody.Kind.COROUTINE && facts.body.adapter() == null;
        Code operand = facts.body.kind() == AsyncBody.Kind.FUTURE ? facts.call(MachineMethod.STAGE, value) : value;
        operand = ownedIf(coroutine, operand);
        if (mayPassValueOn()) {
            passedOn.add(coroutine);
        }

        boolean isTyped = arguments.isEmpty() || facts.body.adapter() != null;
        suspend(
                passedOnIf(coroutine, isTyped ? operand : withTarget(operand, coroutine, arguments.get(0))),
                file.line(coroutine),
                "return " + Texts.excerpt(file, coroutine));
        return outcome();
    }

    private boolean isThreadCall(ExpressionTree operand) {
        return Syntax.skipParentheses(operand) instanceof MethodInvocationTree call
                && Syntax.lastName(call.getMethodSelect()).equals("toThread")
                && Api.isNamed(file.symbol(call).getEnclosingElement(), Api.ASYNCIO);
    }

    private VarType typeOf(MethodInvocationTree call) {
        return spelling.ofCast(file.type(call), file.start(call));
    }

    /** Adds the suspension. */
    private void start(MethodInvocationTree call, @Nullable Local holder) {
        lowering.operands.evaluateQualifier(call);
        List<? extends ExpressionTree> arguments = call.getArguments();
        ExpressionTree awaitable = arguments.get(0);
        boolean hasTimeout = Api.hasTimeout(file, call);
        Code operand;
        Code timeout;
        if (arguments.size() == 1 || isInert(arguments.get(1), call)) {
            operand = lowering.expressions.lower(awaitable);
            timeout = hasTimeout ? lowering.expressions.lower(arguments.get(1)) : null;
        } else {
            operand = Code.of(lowering.expressions.hold(awaitable, "awaitable"));
            Local second = lowering.expressions.hold(arguments.get(1), hasTimeout ? "timeout" : "unused");
            timeout = hasTimeout ? Code.of(second) : null;
        }
        ExecutableType overload = (ExecutableType) file.type(call.getMethodSelect());
        TypeMirror parameter = overload.getParameterTypes().get(0);
        awaitsCoroutines |= Api.is(file.type(awaitable), Api.COROUTINE);
        if (AwaitAdapter.at(file, call) instanceof AwaitAdapter adapter) {
            operand = ownedIf(awaitable, lowering.adapted.awaited(adapter, operand, awaitable, parameter));
        } else if (Api.is(parameter, Api.COMPLETION_STAGE)) {
            operand = ownedIf(awaitable, facts.call(MachineMethod.STAGE, operand));
            operand = lowering.tries.givesResource(call) ? facts.call(MachineMethod.RESOURCE, operand) : operand;
        } else if (lowering.tries.givesResource(call) && isThreadCall(awaitable)) {
            operand = facts.call(MachineMethod.RESOURCE, operand);
        }
        if (timeout != null) {
            operand = Code.of(spelling.name(Api.ASYNCIO, file.start(call)), ".waitFor(", operand, ", ", timeout, ")");
        }
        if (holder != null) {
            out.add(new Stmt.Declare(holder, operand));
            operand = Code.of(holder);
        }
        TypeMirror value = overload.getReturnType();
        int line = file.line(file.end(call.getMethodSelect()));
        suspend(
                passedOnIf(call, operand.soleVariable() != null ? operand : withTarget(operand, awaitable, value)),
                line,
                Texts.excerpt(file, call));
    }

    /** Whether an await's second argument has no effect, so that the first can become a coroutine ahead of it. */
    private boolean isInert(ExpressionTree argument, MethodInvocationTree await) {
        return lowering.operands.isStable(argument, file.end(await))
                || (Api.hasTimeout(file, await) && isPlainDuration(Syntax.skipParentheses(argument), await));
    }

    private boolean isPlainDuration(ExpressionTree tree, MethodInvocationTree await) {
        if (tree instanceof MethodInvocationTree call) {
            return Factory.staticChain(file, call).size() == 1
                    && Api.isNamed(file.symbol(call).getEnclosingElement(), Api.DURATION)
                    && Operand.of(file, call).stream()
                            .allMatch(operand -> lowering.operands.isStable(operand.tree(), file.end(await)));
        }
        return tree instanceof IdentifierTree;
    }

    /** What the operand inferred from the await's place in the code, it must now be told. */
    private Code withTarget(Code lowered, ExpressionTree operand, TypeMirror value) {
        VarType type = Typing.needsTarget(file, operand) && !(value instanceof WildcardType)
                ? spelling.exact(value, file.start(operand))
                : null;
        return type == null ? lowered : facts.call(inBrackets(type), MachineMethod.TYPED, lowered);
    }

    private static Code inBrackets(VarType type) {
        return Code.of("<", type.code(), ">");
    }

    void suspend(Code operand, int line, String meaning) {
        // The mark stands at the call, so that a statement that begins on an earlier line can put its own in front.
        addSuspension(
                Code.of(facts.machine, ".", MachineMethod.START, Code.at(line, "(", operand, ")")), line, meaning);
    }

    private void addSuspension(Code start, int line, String meaning) {
        lines.add(line);
        out.add(new Stmt.Suspend(count(), start, line + ": " + meaning));
    }

    /** It has no line, since it stands right behind the start, and only throws what already has a trace. */
    Code outcome() {
        return facts.call(MachineMethod.AWAITED);
    }
}
