package dev.fermata.processor.types;

import dev.fermata.processor.source.SourceFile;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/** What simple names mean at the top of one file, and the imports that generated code adds to it. */
public final class Imports {
    private final SourceFile file;
    private final Map<String, Set<Element>> known = new HashMap<>();
    private final Map<String, TypeElement> added = new TreeMap<>();
    private final Map<String, TypeElement> aliases = new TreeMap<>();

    private final Set<String> reserved = new HashSet<>();

    public Imports(SourceFile file) {
        this.file = file;
    }

    public Collection<TypeElement> added() {
        return added.values();
    }

    /** Whether the simple name means this type, if need be after importing it. */
    boolean provide(TypeElement type, boolean mayImport) {
        String name = type.getSimpleName().toString();
        Set<Element> meanings = meanings(name);
        if (meanings.isEmpty() && mayImport && !reserved.contains(name)) {
            known.put(name, Set.of(type));
            added.put(name, type);
            return true;
        }
        return meanings.equals(Set.of(type));
    }

    /** Keeps the name for a generated class. False if it already means a type. */
    public boolean reserve(String name) {
        boolean isFree = isFree(name);
        if (isFree) {
            reserved.add(name);
        }
        return isFree;
    }

    /** The names that stand for inaccessible classes, which no import could bring in. */
    public Map<String, TypeElement> aliases() {
        return aliases;
    }

    String alias(TypeElement type, Predicate<String> isFree) {
        String name = "Inaccessible" + type.getSimpleName();
        while (!isFree.test(name) || !aliases.getOrDefault(name, type).equals(type)) {
            name += "_";
        }
        aliases.put(name, type);
        return name;
    }

    boolean isFree(String name) {
        return meanings(name).isEmpty();
    }

    private Set<Element> meanings(String name) {
        return known.computeIfAbsent(name, key -> file.facts().typesNamed(file.unit(), key));
    }
}
