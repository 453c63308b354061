package dev.fermata.processor.translate;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.SourceFile;
import java.util.List;
import java.util.function.Consumer;
import javax.lang.model.type.TypeMirror;

/**
 * Loops over an async iterator, and stops it if the loop is left before its end.
 *
 * <pre>{@code
 * for (T x : awaitEach(source)) { body }
 *   =>
 * items = source;
 * try {
 *   while (true) { item = await(state.next(items)); if (item.isEmpty()) { items = null; break; } T x = item.get(); body }
 * } finally { await(state.stop(items, itemsFailure)); }
 * }</pre>
 */
final class AwaitEach {
    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Output out;
    private final Spelling spelling;
    private final Tree call;
    private final int line;
    private final Local items;
    private final VarType itemType;

    /** Evaluates the source. */
    AwaitEach(Lowering lowering, ExpressionTree source, Tree call) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.out = lowering.out;
        this.spelling = lowering.spelling;
        this.call = call;
        this.line = file.line(call);
        TypeMirror type = file.type(source);
        int position = file.start(source);
        VarType iterator =
                spelling.of(lowering.loops.withElementOf(type, Api.ASYNC_ITERATOR, Api.ASYNC_ITERATOR), position);
        this.items = lowering.locals.hold(Hints.forPart(source, "items"), iterator, lowering.expressions.lower(source));
        this.itemType =
                spelling.of(lowering.loops.withElementOf(type, Api.ASYNC_ITERATOR, "java.util.Optional"), position);
    }

    /** Adds the loop, given what to do with an item and how to add a loop with a given body. */
    void add(Target loop, Consumer<Code> useItem, Consumer<Stmt.Sequence> addLoop) {
        Local failure = lowering.tries.failureOf(items, call);
        Stmt.Sequence guarded = out.block(() -> addLoop.accept(out.block(() -> {
            Local item = next();
            out.add(new Stmt.If(
                    Code.at(line, item, ".isEmpty()"),
                    Stmt.evaluate(Code.assign(items, "null")),
                    new Stmt.Break(loop, Marks.NO_LINE)));
            useItem.accept(Code.at(line, item, ".get()"));
        })));
        failure.hasNoValueThrough(lowering.awaits.count());
        Stmt.Sequence stop = out.block(() -> lowering.awaits.forEffect(
                facts.call(MachineMethod.STOP, items, ", ", failure),
                line,
                "stop the iterator, if the loop was left early"));
        out.add(new Stmt.Try(guarded, List.of(), stop, failure, null));
    }

    private Local next() {
        Code next = Code.at(line, facts.call(MachineMethod.NEXT, items));
        String meaning = Texts.excerpt(file, call);
        if (itemType.isWritable()) {
            lowering.awaits.suspend(next, line, meaning);
            return lowering.locals.hold("item", itemType, lowering.awaits.outcome());
        }
        Local operand = lowering.locals.hold("awaitable", itemType, next);
        lowering.awaits.suspend(Code.of(operand), line, meaning);
        return lowering.locals.hold("item", itemType, facts.call(MachineMethod.AWAITED, new Part.Name(operand)));
    }
}
