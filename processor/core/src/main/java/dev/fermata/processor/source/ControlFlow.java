package dev.fermata.processor.source;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.BreakTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ContinueTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.tree.YieldTree;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Name;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Where the jumps of one body go, and which of its statements can complete normally (JLS 14.22). */
public final class ControlFlow {
    private static final Set<String> CLASSIC_SELECTORS =
            Set.of("java.lang.String", "java.lang.Integer", "java.lang.Character", "java.lang.Short", "java.lang.Byte");

    private final SourceFile file;
    private final Map<Tree, Tree> targets = new HashMap<>();
    private final Set<Tree> broken = new HashSet<>();
    private final Set<Tree> continued = new HashSet<>();
    private final Deque<Tree> enclosing = new ArrayDeque<>();
    private final Set<Tree> finalizers = new HashSet<>();
    private final Set<Tree> trapping = new HashSet<>();
    private boolean jumpsFromFinally;

    public ControlFlow(SourceFile file, Tree body) {
        this.file = file;
        scan(body);
    }

    /** The loop, switch or labelled statement that a {@code break}, {@code continue} or {@code yield} leaves. */
    public @Nullable Tree target(Tree jump) {
        return targets.get(jump);
    }

    public boolean jumpsFromFinally() {
        return jumpsFromFinally;
    }

    private void scan(Tree tree) {
        if (Syntax.isOwnBody(tree)) {
            return;
        }
        switch (tree.getKind()) {
            case BREAK, CONTINUE, YIELD, RETURN -> resolve(tree);
            default -> {}
        }
        enclosing.push(tree);
        BlockTree finalizer = tree instanceof TryTree attempt ? attempt.getFinallyBlock() : null;
        if (finalizer != null) {
            finalizers.add(finalizer);
            scan(finalizer);
            if (!completes(finalizer)) {
                trapping.add(tree);
            }
        }
        for (Tree child : Syntax.children(tree)) {
            if (!child.equals(finalizer)) {
                scan(child);
            }
        }
        enclosing.pop();
    }

    private void resolve(Tree jump) {
        boolean trapped = false;
        for (Tree outer : enclosing) {
            trapped |= trapping.contains(outer);
            jumpsFromFinally |= finalizers.contains(outer);
            if (isTarget(outer, jump)) {
                boolean isContinue = jump instanceof ContinueTree;
                Tree target =
                        isContinue && outer instanceof LabeledStatementTree label ? Syntax.skipLabels(label) : outer;
                targets.put(jump, target);
                if (!trapped) {
                    (isContinue ? continued : broken).add(target);
                }
                return;
            }
        }
    }

    private static boolean isTarget(Tree outer, Tree jump) {
        Name label = jump instanceof BreakTree leave
                ? leave.getLabel()
                : jump instanceof ContinueTree next ? next.getLabel() : null;
        if (label != null) {
            return outer instanceof LabeledStatementTree labelled
                    && labelled.getLabel().contentEquals(label);
        }
        return switch (outer.getKind()) {
            case WHILE_LOOP, DO_WHILE_LOOP, FOR_LOOP, ENHANCED_FOR_LOOP ->
                jump instanceof BreakTree || jump instanceof ContinueTree;
            case SWITCH -> jump instanceof BreakTree;
            case SWITCH_EXPRESSION -> jump instanceof YieldTree;
            default -> false;
        };
    }

    public boolean completes(Tree statement) {
        return broken.contains(statement)
                || switch (statement.getKind()) {
                    case BREAK, CONTINUE, YIELD, RETURN, THROW -> false;
                    case BLOCK -> completes(((BlockTree) statement).getStatements());
                    case LABELED_STATEMENT -> completes(((LabeledStatementTree) statement).getStatement());
                    case SYNCHRONIZED -> completes(((SynchronizedTree) statement).getBlock());
                    case WHILE_LOOP -> !file.isAlwaysTrue(((WhileLoopTree) statement).getCondition());
                    case FOR_LOOP -> !file.isAlwaysTrue(((ForLoopTree) statement).getCondition());
                    case DO_WHILE_LOOP -> completesLoop((DoWhileLoopTree) statement);
                    case IF -> completesIf((IfTree) statement);
                    case SWITCH -> completesSwitch((SwitchTree) statement);
                    case TRY -> completesTry((TryTree) statement);
                    default -> true;
                };
    }

    private boolean completes(List<? extends Tree> statements) {
        return statements.isEmpty() || completes(statements.get(statements.size() - 1));
    }

    private boolean completesLoop(DoWhileLoopTree loop) {
        return !file.isAlwaysTrue(loop.getCondition()) && (continued.contains(loop) || completes(loop.getStatement()));
    }

    private boolean completesIf(IfTree choice) {
        return choice.getElseStatement() == null
                || completes(choice.getThenStatement())
                || completes(choice.getElseStatement());
    }

    private boolean completesTry(TryTree attempt) {
        return !trapping.contains(attempt)
                && (completes(attempt.getBlock())
                        || attempt.getCatches().stream().anyMatch(handler -> completes(handler.getBlock())));
    }

    private boolean completesSwitch(SwitchTree choice) {
        if (!isExhaustive(choice)) {
            return true;
        }
        List<? extends CaseTree> arms = choice.getCases();
        CaseTree last = arms.get(arms.size() - 1);
        return Cases.hasArrow(last)
                ? arms.stream().anyMatch(arm -> completes(arm.getBody()))
                : completes(last.getStatements());
    }

    /** Whether javac holds that one of the cases always runs. */
    public boolean isExhaustive(SwitchTree choice) {
        TypeMirror selector = file.types().erasure(file.type(choice.getExpression()));
        Element type = file.types().asElement(selector);
        boolean classic =
                type == null || type.getKind() == ElementKind.ENUM || CLASSIC_SELECTORS.contains(type.toString());
        return !classic
                || choice.getCases().stream()
                        .anyMatch(arm -> Cases.isDefault(arm) || Cases.hasPattern(arm) || Cases.takesNull(arm));
    }
}
