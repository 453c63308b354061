package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.ir.VarType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds up the jumps out of a {@code try} until its moved {@code finally} block has run. */
final class Exits {
    private final Outline outline;
    private final Sequence original;
    private final Target end;
    private final Set<Target> inner = new HashSet<>();
    private final Map<Object, Exit> exits = new LinkedHashMap<>();
    private final boolean numbered;
    private final Local taken;

    /**
     * One way out.
     *
     * @param via what to leave on the way to the end of the try
     * @param jump what to do after the finally block
     */
    private record Exit(int number, Target via, @Nullable Local value, Stmt jump) {}

    Exits(Outline outline, Sequence guarded, Target end) {
        this.outline = outline;
        this.original = guarded;
        this.end = end;
        this.taken = temporary("exit", VarType.INT);
        Walk.statements(guarded, statement -> {
            if (statement instanceof Stmt.Loop loop) {
                inner.add(loop.target());
            } else if (statement instanceof Stmt.Switch choice) {
                inner.add(choice.target());
            } else if (statement instanceof Stmt.Labelled labelled) {
                inner.add(labelled.target());
            } else if (leaves(statement)) {
                exits.computeIfAbsent(key(statement), key -> exit(statement));
            }
        });
        this.numbered = exits.size() + (Reachability.completes(guarded) ? 1 : 0) > 1;
    }

    /**
     * A finally block inside can start a second jump and give it up again, after which the first goes on. If there is
     * such a block, each jump gets its own variable, and takes its number only once it has got out.
     */
    private boolean isContested() {
        return outline.jumpsFromFinally() && numbered;
    }

    List<Stmt> declarations() {
        List<Stmt> declarations = new ArrayList<>();
        if (numbered) {
            declarations.add(new Stmt.Declare(taken, null));
        }
        for (Exit exit : exits.values()) {
            if (exit.value != null) {
                declarations.add(new Stmt.Declare(exit.value, null));
            }
        }
        return declarations;
    }

    Sequence body() {
        Sequence body = redirect(original);
        if (numbered && Reachability.completes(body)) {
            body = body.then(take(0));
        }
        if (isContested()) {
            for (Exit exit : exits.values()) {
                Sequence before = Reachability.completes(body) ? body.then(new Stmt.Break(end, Marks.NO_LINE)) : body;
                body = Sequence.of(new Stmt.Labelled(exit.via, before), take(exit.number));
            }
        }
        List<Stmt> statements = new ArrayList<>(body.statements());
        int last = Reachability.lastStatement(body);
        if (last >= 0
                && statements.get(last) instanceof Stmt.Break jump
                && jump.target().equals(end)
                && jump.line() == Marks.NO_LINE) {
            statements.remove(last);
        }
        return Sequence.of(statements);
    }

    /** Goes on with the jump that was held up. */
    List<Stmt> resumption() {
        List<Stmt> statements = new ArrayList<>();
        for (Exit exit : exits.values()) {
            boolean isCertain = exit.number == exits.size() && !Reachability.completes(original);
            statements.add(isCertain ? exit.jump : new Stmt.If(Code.of(taken, " == ", exit.number), exit.jump));
        }
        return statements;
    }

    private boolean leaves(Stmt statement) {
        return statement instanceof Stmt.Return
                || (statement instanceof Stmt.Break jump && !inner.contains(jump.target()))
                || (statement instanceof Stmt.Continue next && !inner.contains(next.target()));
    }

    private Object key(Stmt jump) {
        if (jump instanceof Stmt.Return exit) {
            return outline.jumpsFromFinally() ? exit : List.of(exit.value() == null);
        }
        return withoutLine(jump);
    }

    private Exit exit(Stmt jump) {
        Target via = Target.generated(outline.names(), "leave");
        if (jump instanceof Stmt.Return exit && exit.value() != null) {
            Local value = temporary("returned", outline.types().result());
            Code result = outline.infersResult() ? outline.call(MachineMethod.CAST, value) : Code.of(value);
            return new Exit(exits.size() + 1, via, value, new Stmt.Return(result, Marks.NO_LINE));
        }
        return new Exit(exits.size() + 1, via, null, withoutLine(jump));
    }

    private static Stmt withoutLine(Stmt jump) {
        if (jump instanceof Stmt.Break leave) {
            return new Stmt.Break(leave.target(), Marks.NO_LINE);
        }
        return jump instanceof Stmt.Continue next
                ? new Stmt.Continue(next.target(), next.label(), Marks.NO_LINE)
                : new Stmt.Return(null, Marks.NO_LINE);
    }

    private Sequence redirect(Sequence block) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt statement : block.statements()) {
            Exit exit = leaves(statement) ? exits.get(key(statement)) : null;
            if (exit == null) {
                out.add(statement.map(this::redirect, code -> code.mapJumps(this::redirect)));
                continue;
            }
            // The first statement of the replacement takes over the user's line.
            int line = statement.line();
            if (statement instanceof Stmt.Return given && given.value() != null && exit.value != null) {
                out.add(Stmt.evaluate(Code.at(line, Code.assign(exit.value, given.value()))));
                line = Marks.NO_LINE;
            }
            if (numbered && !isContested()) {
                out.add(Stmt.evaluate(Code.at(line, Code.assign(taken, exit.number))));
                line = Marks.NO_LINE;
            }
            out.add(new Stmt.Break(isContested() ? exit.via : end, line));
        }
        return Sequence.of(out);
    }

    private Stmt take(int number) {
        return Stmt.evaluate(Code.assign(taken, number));
    }

    private Local temporary(String hint, VarType type) {
        Local local = Local.temporary(outline.names(), hint, type);
        local.hasNoValueThrough(original.lastAwait());
        return local;
    }
}
