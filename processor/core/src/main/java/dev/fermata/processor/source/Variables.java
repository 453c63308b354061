package dev.fermata.processor.source;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Name;
import javax.lang.model.element.VariableElement;

/** Where in one body each variable is named and assigned. */
public final class Variables {
    private final SourceFile file;
    private final Map<Name, NavigableMap<Integer, Element>> meanings = new HashMap<>();
    private final Map<Element, Integer> declarations = new HashMap<>();
    private final NavigableSet<String> suppressedWarnings = new TreeSet<>();
    private final Map<Element, Integer> lastUses = new HashMap<>();
    private final Map<Element, NavigableSet<Integer>> assignments = new HashMap<>();

    public Variables(SourceFile file, Tree body) {
        this.file = file;
        Syntax.walk(body, tree -> {
            note(tree);
            return true;
        });
    }

    private void note(Tree tree) {
        // A package or a type is hidden by a variable of its name too.
        Element named = tree instanceof IdentifierTree || tree instanceof VariableTree ? file.element(tree) : null;
        if (named != null && !(named instanceof ExecutableElement)) {
            meanings.computeIfAbsent(named.getSimpleName(), name -> new TreeMap<>())
                    .put(file.start(tree), named);
            lastUses.merge(named, file.start(tree), Math::max);
            if (tree instanceof VariableTree) {
                declarations.put(named, file.end(tree));
                SuppressWarnings suppressed = named.getAnnotation(SuppressWarnings.class);
                if (suppressed != null) {
                    Collections.addAll(suppressedWarnings, suppressed.value());
                }
            }
        }
        ExpressionTree target = Syntax.assigned(tree);
        if (target instanceof IdentifierTree && file.element(target) instanceof VariableElement variable) {
            assignments.computeIfAbsent(variable, key -> new TreeSet<>()).add(file.start(target));
        }
    }

    /** The keys of each {@code @SuppressWarnings} on a variable. */
    public List<String> suppressedWarnings() {
        return List.copyOf(suppressedWarnings);
    }

    public boolean isAssignedIn(Element variable, int from, int to) {
        NavigableSet<Integer> positions = assignments.get(variable);
        return positions != null && !positions.subSet(from, to).isEmpty();
    }

    public boolean isDeclaredIn(Element variable, int from, int to) {
        int end = declarations.getOrDefault(variable, -1);
        return from < end && end <= to;
    }

    /** Where the variable is last named, if only by its declaration. */
    public int lastUse(Element variable) {
        return lastUses.getOrDefault(variable, 0);
    }

    /** Whether the variable's name means something else in this stretch of the text. */
    public boolean hasNamesakeIn(Element variable, int from, int to) {
        NavigableMap<Integer, Element> byPosition = meanings.get(variable.getSimpleName());
        return byPosition != null
                && from < to
                && byPosition.subMap(from, to).values().stream().anyMatch(other -> !other.equals(variable));
    }
}
