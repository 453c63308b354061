package dev.fermata.processor.pass;

import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives lambdas, classes and guards a copy of each variable that restoring has made no longer effectively final.
 *
 * <pre>{@code
 * run(() -> use(x));   =>   var xCopy = x; run(() -> use(xCopy));
 * }</pre>
 */
final class CopyCaptures {
    private final Set<Local> notFinal = new HashSet<>();

    private CopyCaptures(Sequence step) {
        Set<Local> initialised = new HashSet<>();
        Walk.statements(step, statement -> {
            if (statement instanceof Stmt.Declare declaration
                    && declaration.value() != null
                    && declaration.local().isCaptured()) {
                initialised.add(declaration.local());
            }
        });
        Walk.parts(step, part -> {
            if (isAssignment(part) && initialised.contains(((Part.Effect) part).local())) {
                notFinal.add(((Part.Effect) part).local());
            }
        });
    }

    static Machine run(Machine machine) {
        CopyCaptures pass = new CopyCaptures(machine.step());
        return pass.notFinal.isEmpty() ? machine : machine.withStep(pass.rewrite(machine.step()));
    }

    private Sequence rewrite(Sequence block) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt statement : block.statements()) {
            // A loop's condition runs again after the variable has changed, so its copies can't go in front.
            boolean repeats = statement instanceof Stmt.Loop;
            Stmt rewritten =
                    statement.map(this::rewrite, code -> new Rewrite(out, repeats).of(code.mapJumps(this::rewrite)));
            out.add(rewritten);
        }
        return Sequence.of(out);
    }

    private static boolean isAssignment(Part part) {
        return part instanceof Part.Effect effect && effect.kind() == Part.Effect.Kind.ASSIGNMENT;
    }

    private static Code declaration(Local variable, Local copy) {
        return Code.of("var ", new Part.Name(copy), " = ", new Part.Name(variable), ";");
    }

    /** Puts each copy in front of the innermost statement, unless that statement assigns the variable first. */
    private final class Rewrite {
        private final List<Stmt> inFront;
        private final boolean repeats;
        private final List<Code> out = new ArrayList<>();
        private final Map<Part.Site, Integer> sites = new HashMap<>();
        private final Map<Local, Integer> lastAssignments = new HashMap<>();
        private final Deque<String> endings = new ArrayDeque<>();

        Rewrite(List<Stmt> inFront, boolean repeats) {
            this.inFront = inFront;
            this.repeats = repeats;
        }

        Code of(Code code) {
            for (Part part : code.parts()) {
                if (part instanceof Part.Open open) {
                    out.add(open(open));
                    continue;
                } else if (part instanceof Part.Site site) {
                    sites.put(site, out.size());
                } else if (isAssignment(part)) {
                    lastAssignments.put(((Part.Effect) part).local(), out.size());
                }
                out.add(part instanceof Part.Close ? Code.of(part, endings.pop()) : Code.of(part));
            }
            return Code.of(out.toArray());
        }

        private Code open(Part.Open open) {
            int site = sites.getOrDefault(open.site(), -1);
            Map<Local, Local> copies = new LinkedHashMap<>();
            Code inline = Code.of();
            for (Local variable : open.captured()) {
                if (!notFinal.contains(variable)) {
                    continue;
                }
                Local copy = variable.alias("Copy");
                copies.put(variable, copy);
                boolean isStale = lastAssignments.getOrDefault(variable, -1) > site || (repeats && site < 0);
                if (isStale && open.isExpression()) {
                    inline = Code.of(inline, declaration(variable, copy), " ");
                } else if (isStale) {
                    throw new IllegalStateException(
                            variable.debugName() + " is assigned and captured in one statement");
                } else if (site < 0) {
                    inFront.add(new Stmt.Plain(declaration(variable, copy), true));
                } else {
                    out.set(site, Code.of(out.get(site), declaration(variable, copy), " "));
                }
            }
            Part renaming = new Part.Open(open.captured(), open.site(), open.isExpression(), copies);
            endings.push(inline.parts().isEmpty() ? "" : Code.END_OF_YIELD);
            return inline.parts().isEmpty()
                    ? Code.of(renaming)
                    : Code.of(Code.BLOCK_EXPRESSION, inline, Code.YIELD, renaming);
        }
    }
}
