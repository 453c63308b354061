package dev.fermata.processor.translate;

import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.Cases;
import dev.fermata.processor.source.Ownership;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies code that has no await as the user wrote it, noting the places that the passes may have to change. */
final class Copier {
    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Output out;
    private final Map<Tree, Code> replaced;
    private final List<Edit> edits = new ArrayList<>();
    private final Set<Part.Site> sites = new LinkedHashSet<>();

    /**
     * Where the scan is.
     *
     * @param site the start of the innermost statement that another could be put in front of
     * @param isOwn false inside a lambda or a class, whose jumps and variables are not the body's
     */
    private record Place(Part.@Nullable Site site, boolean isOwn, boolean isTrapped) {}

    Copier(Lowering lowering) {
        this(lowering, new HashMap<>());
    }

    /** Puts the given code in place of some of the trees inside. */
    Copier(Lowering lowering, Map<Tree, Code> replaced) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.out = lowering.out;
        this.replaced = replaced;
    }

    Code copy(Tree tree) {
        scan(facts.pathTo(tree), new Place(null, true, false));
        Effects effects = new Effects(lowering, tree, replaced::containsKey);
        List<Part> parts = new ArrayList<>();
        effects.read().forEach(local -> parts.add(Part.Effect.read(local)));
        int origin = file.start(tree);
        int at = origin;
        List<Edit> all = Stream.concat(
                        sites.stream().map(site -> Edit.insertion(site.position(), site)), edits.stream())
                .sorted(Comparator.comparingInt(Edit::from))
                .toList();
        parts.add(new Part.Text(Texts.marked(file, at, at, origin)));
        for (Edit edit : all) {
            // Declarators share their type, so the scan can meet a tree twice.
            if (edit.from() >= at) {
                addText(parts, at, edit.from(), origin);
                parts.addAll(edit.code().parts());
                at = edit.to();
            }
        }
        addText(parts, at, file.end(tree), origin);
        effects.overwritten().forEach(local -> parts.add(Part.Effect.overwritten(local)));
        return new Code(parts);
    }

    private void addText(List<Part> parts, int from, int to, int origin) {
        if (from < to) {
            parts.add(new Part.Text(Texts.marked(file, from, to, origin)));
        }
    }

    private void scan(TreePath path, Place place) {
        Tree tree = path.getLeaf();
        Code replacement = replaced.get(tree);
        if (replacement != null) {
            replace(tree, replacement);
        } else if (place.isOwn && lowering.jumps.leavesText(tree)) {
            replace(tree, Code.of(new Part.Jump(out.block(() -> lowering.jumps.translate(tree)), place.isTrapped)));
        } else if (!place.isOwn || !capture(path, place)) {
            scanInside(path, place);
        }
    }

    /** Brackets a tree that needs the body's variables to be effectively final. */
    private boolean capture(TreePath path, Place place) {
        Tree tree = path.getLeaf();
        Set<Local> captured = new LinkedHashSet<>();
        capturingParts(path).forEach(part -> captured.addAll(lowering.locals.namedIn(part)));
        if (captured.isEmpty()) {
            return false;
        }
        captured.forEach(Local::markCaptured);
        if (place.site != null) {
            sites.add(place.site);
        }
        boolean isExpression = tree instanceof ExpressionTree;
        insert(file.start(tree), new Part.Open(List.copyOf(captured), place.site, isExpression, Map.of()));
        scanInside(path, place);
        insert(file.end(tree), new Part.Close());
        return true;
    }

    private List<? extends Tree> capturingParts(TreePath path) {
        Tree tree = path.getLeaf();
        if (tree instanceof NewClassTree creation) {
            return Stream.ofNullable(creation.getClassBody()).toList();
        } else if (tree instanceof TryTree attempt) {
            return attempt.getResources().stream()
                    .filter(resource -> resource instanceof IdentifierTree)
                    .toList();
        }
        return switch (tree.getKind()) {
            case SWITCH, SWITCH_EXPRESSION ->
                Syntax.children(tree).stream()
                        .flatMap(part -> Stream.ofNullable(part instanceof CaseTree arm ? Cases.guard(arm) : null))
                        .toList();
            case METHOD_INVOCATION -> AsyncBody.at(file, path) == null ? List.of() : List.of(tree);
            // A lambda needs its cast for a type, so the two stay together.
            case TYPE_CAST -> isCastLambda(tree) ? List.of(tree) : List.of();
            case LAMBDA_EXPRESSION ->
                isCastLambda(Syntax.outsideParentheses(path).getLeaf()) ? List.of() : List.of(tree);
            default -> Syntax.isOwnBody(tree) ? List.of(tree) : List.of();
        };
    }

    private static boolean isCastLambda(Tree tree) {
        return tree instanceof TypeCastTree cast
                && Syntax.skipParentheses(cast.getExpression()) instanceof LambdaExpressionTree;
    }

    private void scanInside(TreePath path, Place place) {
        Tree tree = path.getLeaf();
        AsyncBody nested = AsyncBody.at(file, path);
        if (nested != null) {
            List<Part> mentions = lowering.locals.namedIn(tree).stream()
                    .map(Part.Effect::mention)
                    .toList();
            replace(
                    nested.replaced(),
                    Code.of(new Part.NestedBody(facts.member.lower(nested))).then(mentions));
            return;
        }
        leaf(path, place);
        Code bindings = place.isOwn && tree instanceof InstanceOfTree test ? widenBindings(path, test) : null;
        if (bindings != null) {
            insert(file.start(tree), "(");
        }
        JavacBugs.Wrapping wrapping =
                place.isOwn ? new JavacBugs(facts).wrapOwn(path) : new JavacBugs(facts).wrap(path);
        edits.addAll(wrapping.before());
        List<Integer> owned = Ownership.ownedOperands(file, path);
        boolean isOwned = !owned.isEmpty() || Ownership.isOwnedWait(file, path);
        if (isOwned) {
            insert(file.start(tree), lowering.awaits.startOfOwned(tree));
        }
        for (Tree child : Syntax.children(tree)) {
            scan(new TreePath(path, child), inside(tree, child, place));
        }
        if (isOwned) {
            insert(
                    file.end(tree),
                    owned.stream().map(position -> ", " + position).collect(Collectors.joining()),
                    ")");
        }
        edits.addAll(wrapping.after());
        if (bindings != null) {
            insert(file.end(tree), bindings, ")");
        }
        ExpressionTree target = Syntax.assigned(tree);
        Local assigned = target == null ? null : lowering.locals.namedBy(target);
        if (assigned != null) {
            insert(file.end(tree), Part.Effect.assignment(assigned));
        }
    }

    private Place inside(Tree parent, Tree child, Place place) {
        boolean isOwn = place.isOwn
                && !Syntax.isOwnBody(parent)
                && !(parent instanceof NewClassTree && child instanceof ClassTree);
        boolean inList = parent instanceof BlockTree || (parent instanceof CaseTree arm && !Cases.hasArrow(arm));
        boolean traps = parent instanceof TryTree attempt
                && attempt.getFinallyBlock() != null
                && !child.equals(attempt.getFinallyBlock())
                && !facts.flow.completes(attempt.getFinallyBlock());
        return new Place(
                isOwn && inList && child instanceof StatementTree ? new Part.Site(file.start(child)) : place.site,
                isOwn,
                place.isTrapped || traps);
    }

    private void leaf(TreePath path, Place place) {
        Tree tree = path.getLeaf();
        Local local = lowering.locals.namedBy(tree);
        Code constant = place.isOwn ? null : new JavacBugs(facts).constantLabel(path);
        if (constant != null) {
            replace(tree, constant);
        } else if (local != null && file.isWritten(tree)) {
            replace(tree, Code.of(new Part.Name(local)));
        } else if (tree.getKind() == Tree.Kind.STRING_LITERAL
                && file.isWritten(tree)
                && file.line(tree) != file.line(file.end(tree))) {
            replace(tree, Code.of(Texts.unmoved(file, file.start(tree), file.end(tree))));
        }
    }

    /** Turns {@code o instanceof A a} into {@code (o instanceof A aMatch && state.bound(a = aMatch))}. */
    private @Nullable Code widenBindings(TreePath path, InstanceOfTree test) {
        Code assignments = null;
        for (BindingPatternTree pattern : Bindings.in(test.getPattern())) {
            if (lowering.locals.mustWiden(pattern, path)) {
                Bindings.Widened binding = Bindings.widen(lowering, pattern);
                replaced.put(pattern, binding.pattern());
                Code assignment = Code.of(" && ", facts.call(MachineMethod.BOUND, binding.assignment()));
                assignments = assignments == null ? assignment : Code.of(assignments, assignment);
            }
        }
        return assignments;
    }

    private void replace(Tree tree, Code code) {
        edits.add(new Edit(file.start(tree), file.end(tree), code));
    }

    private void insert(int position, Object... pieces) {
        edits.add(Edit.insertion(position, pieces));
    }
}
