package dev.fermata.processor.javac;

import com.sun.tools.javac.code.Attribute;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symtab;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.comp.AttrContext;
import com.sun.tools.javac.comp.Enter;
import com.sun.tools.javac.comp.Env;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.List;
import com.sun.tools.javac.util.Names;
import com.sun.tools.javac.util.Pair;

/** Some warnings end as a note that no diagnostic handler sees, so generated code is analysed with them suppressed. */
final class QuietScope {
    private QuietScope() {}

    /** The class's scope, as if the class had {@code @SuppressWarnings} for them. */
    static Env<AttrContext> of(Context context, Symbol.ClassSymbol owner) {
        Symtab symbols = Symtab.instance(context);
        Symbol value = symbols.suppressWarningsType.tsym.members().findFirst(Names.instance(context).value);
        Attribute keys = new Attribute.Array(
                Types.instance(context).makeArrayType(symbols.stringType),
                List.of("unchecked", "deprecation", "removal", "preview")
                        .map(key -> new Attribute.Constant(symbols.stringType, key)));
        List<Attribute.Compound> own = owner.getRawAttributes();
        owner.prependAttributes(List.of(new Attribute.Compound(
                symbols.suppressWarningsType, List.of(Pair.of((Symbol.MethodSymbol) value, keys)))));
        Env<AttrContext> scope = Enter.instance(context).getClassEnv(owner);
        owner.resetAnnotations();
        owner.setDeclarationAttributes(own);
        return scope;
    }
}
