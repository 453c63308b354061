package dev.fermata.processor.types;

import dev.fermata.processor.source.SourceFile;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/** What simple names mean at the top of one file, and the imports that generated code adds to it. */
public final class Imports {
    private final SourceFile file;
    private final Map<String, Set<Element>> known = new HashMap<>();
    private final Map<String, TypeElement> added = new TreeMap<>();

    public Imports(SourceFile file) {
        this.file = file;
    }

    public Collection<TypeElement> added() {
        return added.values();
    }

    /** Whether the simple name means this type, if need be after importing it. */
    boolean provide(TypeElement type, boolean mayImport) {
        String name = type.getSimpleName().toString();
        Set<Element> meanings = known.computeIfAbsent(name, key -> file.facts().typesNamed(file.unit(), key));
        if (meanings.isEmpty() && mayImport) {
            known.put(name, Set.of(type));
            added.put(name, type);
            return true;
        }
        return meanings.equals(Set.of(type));
    }
}
