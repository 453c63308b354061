package dev.fermata.processor.translate;

import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.VariableTree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import javax.lang.model.element.Element;

/**
 * Translates {@code try}. Resources become {@code finally} blocks, so that a suspension doesn't close them. A catch
 * block that awaits moves behind the statement, since a step can't jump back into a handler:
 *
 * <pre>{@code
 * try { a } catch (X e) { b }   =>   X x = null; try { a } catch (X thrown) { x = thrown; } if (x != null) { X e = x; b }
 * }</pre>
 */
final class Tries {
    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Output out;
    private final Spelling spelling;
    private final Set<Tree> resourceValues = new HashSet<>();

    Tries(Lowering lowering) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.out = lowering.out;
        this.spelling = lowering.spelling;
    }

    void translate(TryTree tree) {
        Stmt.Sequence guarded = out.block(() -> withCatches(tree));
        if (tree.getFinallyBlock() == null) {
            out.addScoped(guarded);
            return;
        }
        Stmt.Sequence finalizer = lowering.statements.block(tree.getFinallyBlock());
        if (!tree.getCatches().isEmpty()
                && guarded.statements().size() == 1
                && guarded.statements().get(0) instanceof Stmt.Try inner) {
            out.add(new Stmt.Try(inner.body(), inner.catches(), finalizer));
        } else {
            out.add(new Stmt.Try(guarded, List.of(), finalizer));
        }
    }

    /** Whether the expression's value becomes a resource, of a {@code try} whose translation has reached it. */
    boolean givesResource(ExpressionTree expression) {
        return resourceValues.contains(expression);
    }

    private void withCatches(TryTree tree) {
        if (tree.getCatches().isEmpty()) {
            withResources(tree, 0);
            return;
        }
        Stmt.Sequence body = out.block(() -> withResources(tree, 0));
        List<Stmt.Arm> catches = new ArrayList<>();
        Map<CatchTree, Local> moved = new LinkedHashMap<>();
        for (CatchTree handler : tree.getCatches()) {
            VariableTree parameter = handler.getParameter();
            if (facts.holdsAwait(handler)) {
                String hint = Hints.forType(parameter.getType(), "caught");
                Local holder =
                        lowering.locals.blank(hint, file.symbol(parameter).asType(), handler);
                holder.hasNoValueThrough(lowering.awaits.count());
                moved.put(handler, holder);
                String thrown = facts.member.names.reused("thrown");
                Code label = Code.of(lowering.copy(parameter.getType()), " ", thrown);
                catches.add(new Stmt.Arm(label, Stmt.Sequence.of(Stmt.evaluate(Code.assign(holder, thrown)))));
            } else {
                catches.add(new Stmt.Arm(lowering.copy(parameter), lowering.statements.block(handler.getBlock())));
            }
        }
        out.add(new Stmt.Try(body, catches, null));
        boolean endsOtherwise = Reachability.completes(body)
                || IntStream.range(0, catches.size())
                        .anyMatch(i -> !moved.containsKey(tree.getCatches().get(i))
                                && Reachability.completes(catches.get(i).body()));
        out.addScoped(handlers(new ArrayList<>(moved.entrySet()), endsOtherwise));
    }

    /** If only these handlers lead here, the last needs no test, and would leave a branch that nothing can take. */
    private Stmt.Sequence handlers(List<Map.Entry<CatchTree, Local>> moved, boolean endsOtherwise) {
        if (moved.isEmpty()) {
            return Stmt.Sequence.EMPTY;
        }
        CatchTree handler = moved.get(0).getKey();
        Local holder = moved.get(0).getValue();
        Stmt.Sequence body = out.block(() -> {
            VariableTree parameter = handler.getParameter();
            Element variable = file.symbol(parameter);
            if (facts.variables.lastUse(variable) >= file.end(parameter)) {
                lowering.locals.inBlock(file.start(handler), () -> lowering.locals.declare(parameter, Code.of(holder)));
            }
            lowering.statements.contents(handler.getBlock());
        });
        if (moved.size() == 1 && !endsOtherwise) {
            return body;
        }
        return Stmt.Sequence.of(new Stmt.If(
                Code.of(holder, " != null"), body, handlers(moved.subList(1, moved.size()), endsOtherwise)));
    }

    private void withResources(TryTree tree, int first) {
        if (first == tree.getResources().size()) {
            lowering.statements.contents(tree.getBlock());
            return;
        }
        Tree declaration = tree.getResources().get(first);
        Local resource = open(declaration);
        Local failure = failureOf(resource, tree);
        Stmt.Sequence body = out.block(() -> withResources(tree, first + 1));
        failure.hasNoValueThrough(lowering.awaits.count());
        int line = file.line(file.end(tree.getBlock()) - 1);
        boolean isTimeout = Api.is(file.type(declaration), Api.TIMEOUT);
        MachineMethod closeNow = isTimeout ? MachineMethod.CLOSE_TIMEOUT : MachineMethod.CLOSE;
        Stmt.Sequence close = Api.closesAsync(file, declaration) && !isTimeout
                ? closeAsync(declaration, resource, failure, line)
                : Stmt.Sequence.of(Stmt.evaluate(Code.at(line, facts.call(closeNow, resource, ", ", failure))));
        out.add(new Stmt.Try(body, List.of(), close, failure, resource));
    }

    /** Declares the variable that tells the closing of the resource what was thrown. */
    Local failureOf(Local resource, Tree where) {
        return lowering.locals.hold(
                resource.debugName() + "Failure", spelling.of(facts.typeOf(Throwable.class), file.start(where)), null);
    }

    private Stmt.Sequence closeAsync(Tree declaration, Local resource, Local failure, int line) {
        Code closing = facts.call(MachineMethod.CLOSE_ASYNC, resource, ", ", failure);
        Stmt.Sequence await =
                out.block(() -> lowering.awaits.forEffect(closing, line, "close " + resource.debugName()));
        if (Api.isScope(file, declaration)) {
            return await;
        }
        String thrown = facts.member.names.reused("thrown");
        Stmt rethrow = Stmt.raise(facts.call(MachineMethod.CLOSE_FAILED, resource, ", ", thrown, ", ", failure));
        Stmt.Arm handler = new Stmt.Arm(Code.of(failure.type().code(), " ", thrown), Stmt.Sequence.of(rethrow));
        return Stmt.Sequence.of(new Stmt.Try(await, List.of(handler), null));
    }

    private void noteResource(ExpressionTree expression) {
        ExpressionTree value = Syntax.skipParentheses(expression);
        resourceValues.add(value);
        if (value instanceof TypeCastTree cast) {
            noteResource(cast.getExpression());
        }
        Suspensions.branches(value).forEach(this::noteResource);
    }

    private Local open(Tree declaration) {
        if (declaration instanceof VariableTree variable) {
            noteResource(variable.getInitializer());
            List<Local> declared = new ArrayList<>();
            lowering.locals.inBlock(file.start(variable), () -> declared.add(lowering.locals.declare(variable, false)));
            return declared.get(0);
        }
        return lowering.expressions.hold((ExpressionTree) declaration, "resource");
    }
}
