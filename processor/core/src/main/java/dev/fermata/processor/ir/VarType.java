package dev.fermata.processor.ir;

import com.palantir.javapoet.TypeName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a variable's type is written.
 *
 * @param name the type inside the body, or null if only {@code var} can declare it
 * @param field the type of the field that saves the variable: Object if the real one can't be named there
 * @param localClasses the classes of the body that {@code name} mentions
 */
public record VarType(@Nullable TypeName name, TypeName field, List<Local> localClasses) {
    public static final VarType INT = of(TypeName.INT);
    public static final VarType BOOLEAN = of(TypeName.BOOLEAN);

    private static final Set<String> PROMOTED = Set.of(
            "byte", "short", "char", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double", "Boolean");

    public static VarType of(TypeName name) {
        return new VarType(name, name, List.of());
    }

    public boolean isWritable() {
        return name != null;
    }

    /** Whether the field has the variable's own type. */
    public boolean fitsField() {
        return field.equals(name);
    }

    public Code code() {
        return Code.of(name == null ? "var" : name.toString())
                .then(localClasses.stream().map(Part.Effect::mention).toList());
    }

    /** The value of a variable that has none yet. */
    public String zero() {
        if (!field.isPrimitive()) {
            return "null";
        }
        return field.equals(TypeName.BOOLEAN) ? "false" : "0";
    }

    /** Whether a conditional between two values gives what assigning either would. It promotes narrow types and unboxes. */
    public boolean suitsConditional() {
        String text = field.toString();
        return fitsField() && !PROMOTED.contains(text.substring(text.lastIndexOf('.') + 1));
    }
}
