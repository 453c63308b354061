package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import dev.fermata.processor.ir.Target;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the variables that may still be read after each await, working backwards. */
final class Liveness {
    private final List<Local> variables = new ArrayList<>();
    private final Map<Local, Integer> indexes = new HashMap<>();
    private final Map<Target, BitSet> afterBreak = new HashMap<>();
    private final Map<Target, BitSet> afterContinue = new HashMap<>();
    private final SortedMap<Integer, List<Local>> atAwaits = new TreeMap<>();
    private final Set<Local> readWhileBlank = new HashSet<>();

    /** What the handlers and selectors around the current statement read, wherever in it control leaves. */
    private BitSet throughout = new BitSet();

    /** False while a loop is only being probed for what is live at its head. */
    private boolean recording = true;

    Liveness(Sequence body) {
        Walk.statements(body, statement -> {
            if (statement instanceof Stmt.Declare declaration) {
                indexes.put(declaration.local(), variables.size());
                variables.add(declaration.local());
            }
        });
        before(body, new BitSet());
    }

    /** All of the body's variables, in the order of their declarations. */
    List<Local> variables() {
        return variables;
    }

    /** The live variables, by the number of the await. */
    SortedMap<Integer, List<Local>> atAwaits() {
        return atAwaits;
    }

    /** Whether the variable may be read before anything is assigned to it. */
    boolean isReadWhileBlank(Local variable) {
        return readWhileBlank.contains(variable);
    }

    /** What is live before the statement, given what is live after it. No set is changed once it is handed on. */
    private BitSet before(Stmt statement, BitSet after) {
        if (statement instanceof Sequence block) {
            BitSet live = after;
            for (int i = block.statements().size() - 1; i >= 0; i--) {
                live = before(block.statements().get(i), live);
            }
            return live;
        } else if (statement instanceof Stmt.Plain plain) {
            return before(plain.code(), plain.completes() ? after : new BitSet());
        } else if (statement instanceof Stmt.Declare declaration) {
            return declaration(declaration, after);
        } else if (statement instanceof Stmt.Suspend await) {
            record(await.number(), union(after, throughout));
            return before(await.start(), after);
        } else if (statement instanceof Stmt.If choice) {
            return before(choice.condition(), union(before(choice.then(), after), before(choice.otherwise(), after)));
        } else if (statement instanceof Stmt.Loop loop) {
            return loop(loop, after);
        } else if (statement instanceof Stmt.Switch choice) {
            return choice(choice, after);
        } else if (statement instanceof Stmt.Try attempt) {
            return attempt(attempt, after);
        } else if (statement instanceof Stmt.Labelled labelled) {
            afterBreak.put(labelled.target(), after);
            return before(labelled.body(), after);
        } else if (statement instanceof Stmt.Break jump) {
            return Objects.requireNonNull(afterBreak.get(jump.target()));
        } else if (statement instanceof Stmt.Continue jump) {
            return Objects.requireNonNull(afterContinue.get(jump.target()));
        } else if (statement instanceof Stmt.Return exit) {
            return before(exit.value(), new BitSet());
        }
        return after;
    }

    private void record(int await, BitSet live) {
        if (recording) {
            atAwaits.put(
                    await,
                    live.stream()
                            .mapToObj(variables::get)
                            .filter(variable -> variable.hasValueAt(await))
                            .toList());
        }
    }

    private BitSet declaration(Stmt.Declare declaration, BitSet after) {
        int index = Objects.requireNonNull(indexes.get(declaration.local()));
        if (recording && declaration.value() == null && after.get(index)) {
            readWhileBlank.add(declaration.local());
        }
        BitSet live = (BitSet) before(declaration.value(), after).clone();
        live.clear(index);
        return live;
    }

    /** One round that starts with nothing live at the head already finds all that is. */
    private BitSet loop(Stmt.Loop loop, BitSet after) {
        boolean records = recording;
        recording = false;
        BitSet atHead = round(loop, new BitSet(), after);
        recording = records;
        return records ? round(loop, atHead, after) : atHead;
    }

    private BitSet round(Stmt.Loop loop, BitSet atHead, BitSet after) {
        BitSet atEnd = loop.testsFirst() ? atHead : test(loop, atHead, after);
        for (int i = loop.updates().size() - 1; i >= 0; i--) {
            atEnd = before(loop.updates().get(i), atEnd);
        }
        afterBreak.put(loop.target(), after);
        afterContinue.put(loop.target(), atEnd);
        BitSet atBody = before(loop.body(), atEnd);
        return loop.testsFirst() ? test(loop, atBody, after) : atBody;
    }

    private BitSet test(Stmt.Loop loop, BitSet ifTrue, BitSet ifFalse) {
        return loop.condition() == null ? ifTrue : before(loop.condition(), union(ifTrue, ifFalse));
    }

    private BitSet choice(Stmt.Switch choice, BitSet after) {
        afterBreak.put(choice.target(), after);
        BitSet outer = throughout;
        throughout = before(choice.selector(), outer);
        BitSet live = choice.exhaustive() ? new BitSet() : after;
        BitSet next = after;
        for (int i = choice.arms().size() - 1; i >= 0; i--) {
            Stmt.Arm arm = choice.arms().get(i);
            next = before(arm.body(), choice.fallsThrough() ? next : after);
            live = union(live, before(arm.label(), next));
        }
        throughout = outer;
        return before(choice.selector(), live);
    }

    private BitSet attempt(Stmt.Try attempt, BitSet after) {
        BitSet outer = throughout;
        BitSet handlers = attempt.finalizer() == null ? new BitSet() : before(attempt.finalizer(), new BitSet());
        for (Stmt.Arm handler : attempt.catches()) {
            handlers = union(handlers, before(handler.body(), after));
        }
        throughout = union(outer, handlers);
        BitSet live = union(before(attempt.body(), after), handlers);
        throughout = outer;
        return live;
    }

    private BitSet before(@Nullable Code code, BitSet after) {
        if (code == null) {
            return after;
        }
        BitSet live = (BitSet) after.clone();
        for (int i = code.parts().size() - 1; i >= 0; i--) {
            Part part = code.parts().get(i);
            if (part instanceof Part.Jump jump) {
                live.or(before(jump.block(), new BitSet()));
            } else if (part instanceof Part.Effect effect && effect.kind() == Part.Effect.Kind.OVERWRITTEN) {
                set(live, effect.local(), false);
            } else if (part instanceof Part.Effect effect && effect.kind() == Part.Effect.Kind.READ) {
                set(live, effect.local(), true);
                effect.local().captures().forEach(captured -> set(live, captured, true));
            }
        }
        return live;
    }

    /** Constants, classes and the variables of enclosing bodies have no index, and are never saved. */
    private void set(BitSet live, Local variable, boolean isLive) {
        Integer index = indexes.get(variable);
        if (index != null) {
            live.set(index, isLive);
        }
    }

    private static BitSet union(BitSet first, BitSet second) {
        BitSet both = (BitSet) first.clone();
        both.or(second);
        return both;
    }
}
