package dev.fermata.processor.ir;

import com.palantir.javapoet.TypeName;
import java.util.List;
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

    /** The same as an argument, which Java doesn't narrow as it does an initialiser. */
    public String zeroArgument() {
        boolean isNarrow = List.of(TypeName.BYTE, TypeName.SHORT, TypeName.CHAR).contains(field);
        return isNarrow ? "(" + field + ") 0" : zero();
    }
}
