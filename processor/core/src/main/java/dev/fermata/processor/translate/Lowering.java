package dev.fermata.processor.translate;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Form;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Lowered;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.CaptureBug;
import java.util.List;
import java.util.Map;

/**
 * Lowers one async body by recursive descent. Each construct has its own class, and since constructs nest in one another,
 * those call each other through this one.
 */
final class Lowering {
    final BodyFacts facts;
    final Output out = new Output();
    final Spelling spelling;
    final Locals locals;
    final Statements statements;
    final Jumps jumps;
    final Loops loops;
    final Switches switches;
    final Tries tries;
    final Expressions expressions;
    final Operands operands;
    final Awaits awaits;
    final Adapted adapted;

    private Lowering(BodyFacts facts) {
        this.facts = facts;
        spelling = new Spelling(facts);
        locals = new Locals(this);
        statements = new Statements(this);
        jumps = new Jumps(this);
        loops = new Loops(this);
        switches = new Switches(this);
        tries = new Tries(this);
        expressions = new Expressions(this);
        operands = new Operands(this);
        awaits = new Awaits(this);
        adapted = new Adapted(this);
    }

    static Lowered lower(BodyFacts facts) {
        Lowering lowering = new Lowering(facts);
        Outlines outlines = new Outlines(lowering);
        Form form = outlines.form();
        Stmt.Sequence body = lowering.lowerBody(form);
        return new Lowered(outlines.outline(form), body);
    }

    private Stmt.Sequence lowerBody(Form form) {
        Stmt.Sequence block = out.block(() -> {
            if (facts.body.path().getLeaf() instanceof MethodTree method) {
                method.getParameters().forEach(parameter -> locals.trackIfAssigned(parameter, form));
            }
            if (!(form instanceof Form.Members) && CaptureBug.threatens(facts.file, facts.body.path())) {
                out.add(new Stmt.Plain(facts.useOfThis(), true));
            }
            if (facts.body.code() instanceof BlockTree code) {
                statements.contents(code);
            } else {
                statements.lambdaBody((ExpressionTree) facts.body.code());
            }
        });
        boolean runsOffEnd = facts.body.kind() == AsyncBody.Kind.VOID_BLOCK && Reachability.completes(block);
        return runsOffEnd
                ? block.then(new Stmt.Return(null, facts.file.line(facts.file.end(facts.body.code()) - 1)))
                : block;
    }

    /** The tree's own text. */
    Code copy(Tree tree) {
        return new Copier(this).copy(tree);
    }

    /** A guard's own text. It may only name effectively final variables. */
    Code copyGuard(ExpressionTree guard) {
        List<Local> named = locals.namedIn(guard);
        named.forEach(Local::markCaptured);
        return Code.of(new Part.Open(named, null, false, Map.of()), copy(guard), new Part.Close());
    }
}
