package dev.fermata.processor.translate;

import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ContinueTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.YieldTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Translates {@code break}, {@code continue}, {@code yield} and the forms of {@code return}. */
final class Jumps {
    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Output out;
    private final Spelling spelling;
    private final Map<Tree, Target> breaks = new HashMap<>();
    private final Map<Tree, Target> continues = new HashMap<>();
    private final Map<Tree, Consumer<ExpressionTree>> yields = new HashMap<>();

    Jumps(Lowering lowering) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.out = lowering.out;
        this.spelling = lowering.spelling;
    }

    Target label(LabeledStatementTree tree) {
        return breaksTo(tree, Target.user(tree.getLabel().toString()));
    }

    Target breaksTo(Tree tree, Target target) {
        breaks.put(tree, target);
        return target;
    }

    /** A {@code continue} of the loop continues the target or, if that is a labelled block, leaves it. */
    void continuesTo(Tree loop, Target target) {
        continues.put(loop, target);
    }

    void yieldsTo(Tree choice, Consumer<ExpressionTree> receiver) {
        yields.put(choice, receiver);
    }

    /** Whether the tree is a jump to something that is not copied as text along with it. */
    boolean leavesText(Tree tree) {
        return switch (tree.getKind()) {
            case RETURN -> true;
            case BREAK, CONTINUE -> breaks.containsKey(facts.flow.target(tree));
            case YIELD -> yields.containsKey(facts.flow.target(tree));
            default -> false;
        };
    }

    void translate(Tree jump) {
        int line = file.line(jump);
        Tree target = facts.flow.target(jump);
        if (jump instanceof ReturnTree exit) {
            if (exit.getExpression() == null) {
                out.add(new Stmt.Return(null, line));
            } else {
                giveBack(exit.getExpression(), line);
            }
        } else if (jump instanceof YieldTree exit) {
            Objects.requireNonNull(yields.get(target)).accept(exit.getValue());
        } else if (jump instanceof ContinueTree next) {
            Target loop = Objects.requireNonNull(continues.get(target));
            String label = Objects.toString(next.getLabel(), "");
            out.add(loop.isLabelled() ? new Stmt.Break(loop, line) : new Stmt.Continue(loop, label, line));
        } else {
            out.add(new Stmt.Break(Objects.requireNonNull(breaks.get(target)), line));
        }
    }

    void giveBack(ExpressionTree returned, int line) {
        if (facts.body.kind().isBlock()) {
            lowering.awaits.noteReturned(returned);
            Code value = losesType(returned) ? lendingType(returned, line) : lowering.expressions.lower(returned);
            out.add(new Stmt.Return(value, line));
            return;
        }
        ExpressionTree tree = Syntax.skipParentheses(returned);
        if (tree instanceof ConditionalExpressionTree choice) {
            Code condition = lowering.expressions.condition(choice.getCondition());
            out.add(new Stmt.If(condition, branch(choice.getTrueExpression()), branch(choice.getFalseExpression())));
        } else if (!Suspensions.isFinished(file, facts.body, tree)) {
            boolean delegates = facts.body.kind() == AsyncBody.Kind.GENERATOR;
            if (delegates) {
                lowering.loops.delegate(tree);
            }
            out.add(new Stmt.Return(delegates ? null : lowering.awaits.returned(tree), line));
        } else if (tree instanceof SwitchExpressionTree choice) {
            lowering.switches.returning(choice);
        } else {
            finish((MethodInvocationTree) tree, line);
        }
    }

    /** Whether javac has to infer the block's type from a value that waits, as an Object, for an awaiting cleanup. */
    private boolean losesType(ExpressionTree returned) {
        if (file.type(returned).getKind() == TypeKind.NULL
                || spelling.exact(facts.resultType, file.start(facts.body.replaced())) != null) {
            return false;
        }
        for (TreePath path = facts.pathTo(returned); path.getLeaf() != facts.body.code(); path = path.getParentPath()) {
            if (cleansUpAsync(path.getLeaf())) {
                return true;
            }
        }
        return false;
    }

    private boolean cleansUpAsync(Tree tree) {
        return tree instanceof EnhancedForLoopTree loop
                ? Intrinsic.of(file, Syntax.skipParentheses(loop.getExpression())) == Intrinsic.AWAIT_EACH
                : tree instanceof TryTree && facts.holdsAwait(tree);
    }

    /** Shows the value to the inference, in a {@code return} that never runs. */
    private Code lendingType(ExpressionTree returned, int line) {
        Local value;
        if (Typing.needsTarget(file, returned) || spelling.needsWitness(returned)) {
            value = lowering.locals.blank("result", file.type(returned), returned);
            out.add(Stmt.evaluate(Code.assign(value, lowering.expressions.lower(returned))));
        } else {
            value = lowering.expressions.hold(returned, "result");
        }
        out.add(new Stmt.Plain(Code.at(line, "if (false) return ", value, ";"), true));
        return Code.of(value);
    }

    private Stmt.Sequence branch(ExpressionTree returned) {
        return out.block(() -> giveBack(returned, file.line(returned)));
    }

    /** {@code result(x)}, {@code done()} or one of their kin. */
    private void finish(MethodInvocationTree call, int line) {
        lowering.adapted.evaluateReceiver(call);
        if (call.getArguments().isEmpty()) {
            out.add(new Stmt.Return(null, line));
            return;
        }
        ExpressionTree argument = call.getArguments().get(0);
        lowering.awaits.noteReturned(argument);
        Code value = lowering.expressions.lower(argument);
        TypeMirror parameter = ((ExecutableType) file.type(call.getMethodSelect()))
                .getParameterTypes()
                .get(0);
        // Under a wildcard in the return type, the argument may have had a narrower target than the step has.
        if (Typing.isPoly(file, argument) && !file.types().isSameType(parameter, facts.resultType)) {
            VarType narrower = spelling.exact(parameter, file.start(call));
            if (narrower != null) {
                value = Code.of(lowering.locals.hold("result", narrower, value));
            }
        }
        out.add(new Stmt.Return(lowering.adapted.checked(call, value), line));
    }
}
