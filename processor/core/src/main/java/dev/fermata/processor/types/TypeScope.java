package dev.fermata.processor.types;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Scope;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** What a simple type name means at each place inside one top-level class, by javac's rules. */
public final class TypeScope {
    private final SourceFile file;
    private final Scope access;
    private final @Nullable Element implicitClass;

    /** For each name, its declarations. Where two apply, the later one hides the earlier. */
    private final Map<String, List<Meaning>> meanings = new HashMap<>();

    private final Map<TypeElement, Map<String, Set<Element>>> members = new HashMap<>();

    private final Set<String> variables = new HashSet<>();

    /** More than one type makes the name ambiguous. */
    private record Meaning(Set<Element> types, int from, int to) {}

    public TypeScope(SourceFile file, TreePath topLevelClass) {
        this.file = file;
        this.access = file.trees().getScope(topLevelClass);
        Tree declaration = topLevelClass.getLeaf();
        // A class that is written out has a brace after its last member.
        boolean lacksBrace = ((ClassTree) declaration)
                .getMembers().stream()
                        .anyMatch(member -> file.isWritten(member) && file.end(member) >= file.end(declaration));
        this.implicitClass = lacksBrace ? file.element(declaration) : null;
        note(topLevelClass.getLeaf(), 0, Integer.MAX_VALUE);
        Map<Tree, Tree> blocks = new HashMap<>();
        for (Tree member : Syntax.children(topLevelClass.getLeaf())) {
            Syntax.walk(member, tree -> {
                if (tree instanceof BlockTree || tree instanceof CaseTree) {
                    Syntax.children(tree).stream()
                            .filter(ClassTree.class::isInstance)
                            .forEach(local -> blocks.put(local, tree));
                } else if (tree instanceof ClassTree || tree instanceof MethodTree) {
                    Tree block = blocks.get(tree);
                    if (block != null) {
                        add(List.of(file.symbol(tree)), file.start(tree), file.end(block));
                    }
                    note(tree, file.start(tree), file.end(tree));
                } else if (tree instanceof VariableTree variable) {
                    variables.add(variable.getName().toString());
                }
                return true;
            });
        }
    }

    private void note(Tree declaration, int from, int to) {
        Element owner = file.element(declaration);
        if (owner instanceof TypeElement type) {
            membersOf(type).forEach((name, types) -> add(name, new Meaning(types, from, to)));
            add(type.getTypeParameters(), from, to);
            add(ElementFilter.typesIn(type.getEnclosedElements()), from, to);
        } else if (owner instanceof ExecutableElement method) {
            add(method.getTypeParameters(), from, to);
        }
    }

    private void add(List<? extends Element> types, int from, int to) {
        types.forEach(type -> add(type.getSimpleName().toString(), new Meaning(Set.of(type), from, to)));
    }

    private void add(String name, Meaning meaning) {
        meanings.computeIfAbsent(name, key -> new ArrayList<>()).add(meaning);
    }

    /** Unlike {@code getAllMembers}, this knows that a member which isn't inherited still hides those above it. */
    private Map<String, Set<Element>> membersOf(TypeElement type) {
        Map<String, Set<Element>> known = members.get(type);
        if (known != null) {
            return known;
        }
        Map<String, Set<Element>> found = new HashMap<>();
        for (TypeMirror parent : file.types().directSupertypes(type.asType())) {
            if (file.types().asElement(parent) instanceof TypeElement above) {
                membersOf(above)
                        .forEach((name, types) -> types.stream()
                                .filter(member -> isInherited(member, type))
                                .forEach(member -> found.computeIfAbsent(name, key -> new HashSet<>())
                                        .add(member)));
            }
        }
        for (TypeElement member : ElementFilter.typesIn(type.getEnclosedElements())) {
            found.put(member.getSimpleName().toString(), Set.of(member));
        }
        members.put(type, found);
        return found;
    }

    private boolean isInherited(Element member, TypeElement heir) {
        Set<Modifier> modifiers = member.getModifiers();
        return modifiers.contains(Modifier.PUBLIC)
                || modifiers.contains(Modifier.PROTECTED)
                || (!modifiers.contains(Modifier.PRIVATE)
                        && file.elements()
                                .getPackageOf(member)
                                .equals(file.elements().getPackageOf(heir)));
    }

    /** What the name means at the position. If nothing, the file's {@link Imports} decide. */
    Set<Element> typesNamed(String name, int position) {
        Set<Element> innermost = Set.of();
        for (Meaning meaning : meanings.getOrDefault(name, List.of())) {
            if (meaning.from <= position && position < meaning.to) {
                innermost = meaning.types;
            }
        }
        return innermost;
    }

    /** Whether the name means a type of the class's own, or one that it inherits, at the position. */
    public boolean hasType(String name, int position) {
        return !typesNamed(name, position).isEmpty();
    }

    /** Whether a class of this name is declared in the stretch, so that code which moves there could be misread. */
    boolean isRedeclared(String name, int from, int to) {
        return meanings.getOrDefault(name, List.of()).stream()
                .anyMatch(meaning -> from < meaning.from
                        && meaning.from < to
                        && meaning.types.stream().anyMatch(TypeScope::isLocalClass));
    }

    /** Whether the name has several declarations around the position, of which all but one are hidden. */
    boolean hidesAnother(String name, int position) {
        return meanings.getOrDefault(name, List.of()).stream()
                        .filter(meaning -> meaning.from <= position && position < meaning.to)
                        .map(Meaning::types)
                        .distinct()
                        .count()
                > 1;
    }

    /** Whether a variable has this name, and so may be taken for the class before a dot. */
    boolean hasVariable(String name) {
        return variables.contains(name);
    }

    /** Whether it is the class of a compact source file, whose name no code may write. */
    boolean isImplicit(Element type) {
        return type.equals(implicitClass);
    }

    static boolean isLocalClass(Element element) {
        return element instanceof TypeElement type && type.getNestingKind() == NestingKind.LOCAL;
    }

    public boolean isAccessible(TypeElement type) {
        return type.getNestingKind() == NestingKind.LOCAL
                || type.getNestingKind() == NestingKind.ANONYMOUS
                || file.trees().isAccessible(access, type);
    }
}
