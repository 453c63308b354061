package dev.fermata.processor.translate;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.types.Imports;
import dev.fermata.processor.types.TypeScope;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Names the members that are added inside one top-level class, so that they hide nothing that its code means. */
public final class MemberNames {
    private final TypeScope scope;
    private final Imports imports;
    private final Set<String> used = new HashSet<>();

    /** In lower case, since many file systems take the names of two class files that differ only in case for one. */
    private final Set<String> classes = new HashSet<>();

    /** The names of a method's class and its step. */
    record Pair(String state, String step) {}

    public MemberNames(Tree topLevelClass, TypeScope scope, Imports imports) {
        this.scope = scope;
        this.imports = imports;
        Syntax.walk(topLevelClass, tree -> {
            if (tree instanceof ClassTree type) {
                classes.add(type.getSimpleName().toString().toLowerCase(Locale.ROOT));
            }
            used.add(tree instanceof MethodTree method ? method.getName().toString() : Syntax.lastName(tree));
            return true;
        });
    }

    /** For a method whose body starts at the position. */
    Pair fresh(MethodTree method, int position) {
        String name = method.getName().toString();
        // The step's only parameter would make it a setter to Jackson and its kin, which look at private methods too.
        String step = (name.startsWith("set") && method.getParameters().isEmpty() ? "$" : "") + name + "Step";
        for (int number = 1; ; number++) {
            String suffix = number == 1 ? "" : String.valueOf(number);
            Pair names = new Pair(Hints.capitalised(name) + "State" + suffix, step + suffix);
            if (!used.contains(names.state)
                    && !used.contains(names.step)
                    && !scope.hasType(names.state, position)
                    && classes.add(names.state.toLowerCase(Locale.ROOT))
                    && imports.reserve(names.state)) {
                return names;
            }
        }
    }
}
