package dev.fermata.processor.javac;

import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.util.Names;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.TypeElement;

/**
 * Gives names to classes that the user's code can't access. The JVM lets a field have such a type but refuses a cast to
 * it, so a value that must keep that type across an await can only be saved in a field that source can't declare.
 */
final class Aliases {
    private Aliases() {}

    /** Makes them members of the class, until the given action is run. */
    static Runnable declare(Names names, ClassSymbol owner, Map<String, TypeElement> aliases) {
        List<ClassSymbol> symbols = aliases.entrySet().stream()
                .map(alias -> new ClassSymbol(
                        Flags.PUBLIC | Flags.STATIC,
                        names.fromString(alias.getKey()),
                        (Type) alias.getValue().asType(),
                        owner))
                .toList();
        symbols.forEach(owner.members()::enter);
        return () -> symbols.forEach(owner.members()::remove);
    }
}
