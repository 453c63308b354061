package dev.fermata.processor.ir;

import com.palantir.javapoet.TypeName;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Where the variables that outlive a suspension are kept.
 *
 * @param fieldNames the field of each, in the order of their declarations
 * @param shared those that are restored at the top of the step, and saved at one exit for all awaits
 */
public record Spills(Map<Local, String> fieldNames, Set<Local> shared) {
    public static final Spills NONE = new Spills(Map.of(), Set.of());

    /** The type of each field, by its name. */
    public Map<String, TypeName> fields() {
        Map<String, TypeName> fields = new LinkedHashMap<>();
        fieldNames.forEach((variable, name) -> fields.put(name, variable.type().field()));
        return fields;
    }

    public boolean has(Local variable) {
        return fieldNames.containsKey(variable);
    }

    public Code field(Outline outline, Local variable) {
        return Code.of(outline.variable(), ".", Objects.requireNonNull(fieldNames.get(variable)));
    }

    /** What the variable holds when a step begins. */
    public Code restored(Outline outline, Local variable) {
        if (!has(variable)) {
            return Code.of(variable.type().zero());
        }
        return variable.type().fitsField()
                ? field(outline, variable)
                : outline.call(MachineMethod.CAST, field(outline, variable));
    }
}
