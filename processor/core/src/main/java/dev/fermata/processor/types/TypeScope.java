package dev.fermata.processor.types;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Scope;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.Parameterizable;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** What a simple type name means at each place inside one top-level class. */
public final class TypeScope {
    private final SourceFile file;
    private final Scope access;
    private final Map<String, List<Meaning>> meanings = new HashMap<>();

    private record Meaning(Element type, int from, int to) {}

    public TypeScope(SourceFile file, TreePath topLevelClass) {
        this.file = file;
        this.access = file.trees().getScope(topLevelClass);
        Syntax.walk(topLevelClass.getLeaf(), tree -> {
            note(tree, tree.equals(topLevelClass.getLeaf()));
            return true;
        });
    }

    private void note(Tree tree, boolean isTopLevel) {
        if (tree instanceof ClassTree || tree instanceof MethodTree) {
            int from = isTopLevel ? 0 : file.start(tree);
            int to = isTopLevel ? Integer.MAX_VALUE : file.end(tree);
            membersAndParameters(file.element(tree)).forEach(type -> add(type, from, to));
        } else if (tree instanceof BlockTree || tree instanceof CaseTree) {
            for (Tree statement : Syntax.children(tree)) {
                if (statement instanceof ClassTree) {
                    add(file.symbol(statement), file.start(statement), file.end(tree));
                }
            }
        }
    }

    private Stream<Element> membersAndParameters(@Nullable Element owner) {
        Stream<Element> parameters = owner instanceof Parameterizable generic
                ? generic.getTypeParameters().stream().map(Element.class::cast)
                : Stream.empty();
        return owner instanceof TypeElement type
                ? Stream.concat(
                        parameters, ElementFilter.typesIn(file.elements().getAllMembers(type)).stream())
                : parameters;
    }

    private void add(Element type, int from, int to) {
        meanings.computeIfAbsent(type.getSimpleName().toString(), name -> new ArrayList<>())
                .add(new Meaning(type, from, to));
    }

    /** The innermost types of this name that are declared or inherited around the position. */
    List<Element> typesNamed(String name, int position) {
        List<Meaning> around = meanings.getOrDefault(name, List.of()).stream()
                .filter(meaning -> meaning.from <= position && position < meaning.to)
                .toList();
        int innermost = around.stream().mapToInt(Meaning::from).max().orElse(0);
        return around.stream()
                .filter(meaning -> meaning.from == innermost)
                .map(Meaning::type)
                .distinct()
                .toList();
    }

    public boolean isAccessible(TypeElement type) {
        return type.getNestingKind() == NestingKind.LOCAL
                || type.getNestingKind() == NestingKind.ANONYMOUS
                || file.trees().isAccessible(access, type);
    }
}
