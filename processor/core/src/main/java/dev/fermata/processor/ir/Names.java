package dev.fermata.processor.ir;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.lang.model.SourceVersion;

/** Hands out names that collide with nothing in one member of a class. */
public final class Names {
    private final Set<String> taken;
    private final Map<String, Integer> lastSuffix = new HashMap<>();
    private final Map<String, String> reused = new HashMap<>();

    public Names(Collection<String> inUse) {
        taken = new HashSet<>(inUse);
        taken.addAll(Set.of("yield", "var", "record", "java"));
    }

    public void reserve(String name) {
        taken.add(name);
    }

    /** The same name each time, for variables whose scopes hold none of the user's code and never nest. */
    public String reused(String hint) {
        return reused.computeIfAbsent(hint, this::fresh);
    }

    public String fresh(String hint) {
        String name = hint;
        while (SourceVersion.isKeyword(name) || !taken.add(name)) {
            name = hint + lastSuffix.merge(hint, 2, (last, unused) -> last + 1);
        }
        return name;
    }
}
