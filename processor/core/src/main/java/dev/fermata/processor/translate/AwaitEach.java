package dev.fermata.processor.translate;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.Api;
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
 *   while (true) { item = await(items.next()); if (item.isEmpty()) { items = null; break; } T x = item.get(); body }
 * } finally { if (items != null) await(items.stop()); }
 * }</pre>
 */
final class AwaitEach {
    private final Translation t;
    private final Tree quoted;
    private final int line;
    private final Local items;
    private final VarType itemType;

    /** Evaluates the source. */
    AwaitEach(Translation translation, ExpressionTree source, Tree quoted) {
        this.t = translation;
        this.quoted = quoted;
        this.line = t.file.line(quoted);
        TypeMirror type = t.file.type(source);
        int position = t.file.start(source);
        VarType iterator = t.spelling.of(t.loops.withElementOf(type, Api.ASYNC_ITERATOR, Api.ASYNC_ITERATOR), position);
        this.items = t.locals.hold(Hints.forPart(source, "items"), iterator, t.expressions.lower(source));
        this.itemType = t.spelling.of(t.loops.withElementOf(type, Api.ASYNC_ITERATOR, "java.util.Optional"), position);
    }

    /** Adds the loop, given what to do with an item and how to add a loop with a given body. */
    void add(Target loop, Consumer<Code> useItem, Consumer<Stmt.Block> addLoop) {
        Local failure = t.locals.hold("failure", t.spelling.of(t.typeOf(Throwable.class), t.file.start(quoted)), null);
        Stmt.Block guarded = t.out.block(() -> addLoop.accept(t.out.block(() -> {
            Local item = next();
            t.out.add(new Stmt.If(
                    Code.at(line, item, ".isEmpty()"),
                    Stmt.evaluate(Code.assign(items, "null")),
                    new Stmt.Break(loop, Marks.NO_LINE)));
            useItem.accept(Code.at(line, item, ".get()"));
        })));
        failure.hasNoValueThrough(t.awaits.count());
        Stmt.Block stop = t.out.block(() -> t.awaits.forEffect(t.call("stop", items, ", ", failure), line, quoted));
        Stmt.Block finalizer = Stmt.Block.of(new Stmt.If(Code.of(items, " != null"), stop, Stmt.Block.EMPTY));
        t.out.add(new Stmt.Try(guarded, List.of(), finalizer, failure));
    }

    private Local next() {
        Code next = Code.at(line, items, ".next()");
        if (itemType.isWritable()) {
            t.awaits.suspend(next, line, quoted);
            return t.locals.hold("item", itemType, t.awaits.outcome(line, Code.of()));
        }
        Local operand = t.locals.hold("awaitable", itemType, next);
        t.awaits.suspend(Code.of(operand), line, quoted);
        return t.locals.hold("item", itemType, Code.at(line, t.call("awaited", new Part.Name(operand))));
    }
}
