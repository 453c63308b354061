package dev.fermata.processor.translate;

import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.source.Syntax;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a pattern's variable a declaration of its own, since a step that resumes skips the pattern. */
final class Bindings {
    private Bindings() {}

    /** The pattern now binds {@code match}, which has to be assigned to {@code variable}. */
    record Widened(Code pattern, Local match, Local variable) {
        Code assignment() {
            return Code.assign(variable, new Part.Name(match));
        }
    }

    /** The patterns inside that bind a name. */
    static List<BindingPatternTree> in(@Nullable Tree pattern) {
        List<BindingPatternTree> found = new ArrayList<>();
        if (pattern != null) {
            Syntax.walk(pattern, tree -> {
                if (tree instanceof BindingPatternTree binding
                        && !binding.getVariable().getName().isEmpty()) {
                    found.add(binding);
                }
                return true;
            });
        }
        return found;
    }

    static Widened widen(Lowering lowering, BindingPatternTree pattern) {
        VariableTree tree = pattern.getVariable();
        Local variable = lowering.locals.widen(tree, pattern);
        Local match = variable.alias("Match");
        Code type = lowering.facts.file.isWritten(tree.getType()) ? lowering.copy(tree.getType()) : Code.of("var");
        return new Widened(Code.of(type, " ", new Part.Name(match)), match, variable);
    }
}
