package dev.fermata.processor.translate;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Which variables a piece of plain code may read before it assigns them, and which it is sure to assign. */
final class Effects {
    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Predicate<Tree> isLeftOut;
    private final Set<Local> read = new LinkedHashSet<>();
    private final Set<Local> bound = new HashSet<>();
    private Set<Local> overwritten = new LinkedHashSet<>();

    Effects(Lowering lowering, Tree tree, Predicate<Tree> isLeftOut) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.isLeftOut = isLeftOut;
        scan(tree);
    }

    Set<Local> read() {
        return read;
    }

    Set<Local> overwritten() {
        return overwritten;
    }

    private void scan(Tree tree) {
        if (isLeftOut.test(tree)) {
            return;
        }
        switch (tree.getKind()) {
            case IDENTIFIER -> {
                Local local = lowering.locals.namedBy(tree);
                if (local != null && !overwritten.contains(local) && !bound.contains(local)) {
                    read.add(local);
                }
            }
            case ASSIGNMENT -> assignment((AssignmentTree) tree);
            case BINDING_PATTERN ->
                bound.add(facts.member.locals.get(file.symbol(((BindingPatternTree) tree).getVariable())));
            case IF, CONDITIONAL_EXPRESSION, CONDITIONAL_AND, CONDITIONAL_OR -> choice(Syntax.children(tree));
            case ASSERT,
                    CASE,
                    CLASS,
                    DO_WHILE_LOOP,
                    ENHANCED_FOR_LOOP,
                    FOR_LOOP,
                    LABELED_STATEMENT,
                    LAMBDA_EXPRESSION,
                    SWITCH,
                    SWITCH_EXPRESSION,
                    TRY,
                    WHILE_LOOP -> Syntax.children(tree).forEach(this::branch);
            default -> Syntax.children(tree).forEach(this::scan);
        }
    }

    private void assignment(AssignmentTree tree) {
        Local target = lowering.locals.namedBy(Syntax.skipParentheses(tree.getVariable()));
        if (target == null) {
            scan(tree.getVariable());
        }
        scan(tree.getExpression());
        if (target != null) {
            overwritten.add(target);
        }
    }

    private void choice(List<Tree> parts) {
        scan(parts.get(0));
        Set<Local> onEveryBranch = branch(parts.get(1));
        if (parts.size() > 2) {
            onEveryBranch.retainAll(branch(parts.get(2)));
            overwritten = onEveryBranch;
        }
    }

    /** Scans code that may not run, or not to its end. */
    private Set<Local> branch(Tree tree) {
        Set<Local> before = overwritten;
        Set<Local> after = new LinkedHashSet<>(before);
        overwritten = after;
        scan(tree);
        after = overwritten;
        overwritten = before;
        return after;
    }
}
