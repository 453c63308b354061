package dev.fermata.processor;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.ir.Form;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.javac.Compiler;
import dev.fermata.processor.pass.Passes;
import dev.fermata.processor.render.Renderer;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.ForeignEdits;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.translate.Member;
import dev.fermata.processor.translate.MemberNames;
import dev.fermata.processor.translate.Texts;
import dev.fermata.processor.types.Imports;
import dev.fermata.processor.types.TypeScope;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.lang.model.element.ElementKind;

/** Makes the new text for the members of one top-level class: for javac, and as edits for the readable source. */
final class Replacements {
    private final SourceFile file;
    private final Imports imports;
    private final Consumer<ReadableSources.Edit> edits;
    private final Consumer<Map<Integer, String>> likelyErrors;
    private final TypeScope scope;
    private final MemberNames names;
    private final String indentUnit;

    Replacements(
            SourceFile file,
            TreePath topLevelClass,
            Imports imports,
            Consumer<ReadableSources.Edit> edits,
            Consumer<Map<Integer, String>> likelyErrors) {
        this.file = file;
        this.imports = imports;
        this.edits = edits;
        this.likelyErrors = likelyErrors;
        this.scope = new TypeScope(file, topLevelClass);
        this.names = new MemberNames(topLevelClass.getLeaf(), scope, imports);
        this.indentUnit = Renderer.indentUnitOf(file.text());
    }

    Compiler.Replacement of(TreePath path, List<AsyncBody> bodies) {
        ForeignEdits foreign = new ForeignEdits(file);
        foreign.replaceVal(path.getLeaf());
        Member member = new Member(file, path.getLeaf(), scope, imports, names);
        Renderer renderer = new Renderer(indentUnit);
        Tree code = codeOf(path.getLeaf());
        StringBuilder text = new StringBuilder();
        String added = "";
        // A static initialiser starts with its keyword.
        int at = code instanceof BlockTree ? file.openingBrace(code) : file.start(code);
        bodies.sort(Comparator.comparingInt(body -> file.start(body.replaced())));
        for (AsyncBody body : bodies) {
            Tree replaced = body.replaced();
            Machine machine = Passes.run(member.lower(body));
            String indentation = file.indentationAt(file.start(body.path().getLeaf()));
            String rendered = renderer.render(machine, indentation);
            text.append(Texts.unmoved(file, at, file.start(replaced))).append(rendered);
            at = file.end(replaced);
            edit(file.start(replaced), at, rendered);
            if (machine.outline().form() instanceof Form.Members form) {
                String step = renderer.renderStep(machine, form, indentation);
                String state = renderer.renderState(machine, form, indentation);
                edit(at, at, "\n\n" + indentation + step);
                addAtEnd(path.getParentPath().getLeaf(), "\n" + indentation + state + "\n");
                added = step + state;
            }
        }
        text.append(Texts.unmoved(file, at, file.end(code)));
        likelyErrors.accept(member.likelyErrors());
        return new Compiler.Replacement(
                path,
                Marks.resolve(text.toString()),
                Marks.resolve(added),
                foreign.parameterChecks(path.getLeaf()),
                renderer.debugNames());
    }

    private void addAtEnd(Tree owner, String marked) {
        int brace = file.end(owner) - 1;
        int lineStart = file.lineStart(file.line(brace));
        int position = lineStart + file.indentationAt(brace).length() == brace ? lineStart : brace;
        edit(position, position, marked);
    }

    private void edit(int from, int to, String marked) {
        edits.accept(new ReadableSources.Edit(from, to, Marks.resolve(marked).text()));
    }

    private Tree codeOf(Tree member) {
        if (member instanceof VariableTree field && file.symbol(field).getKind() != ElementKind.ENUM_CONSTANT) {
            return field.getInitializer();
        }
        return member instanceof MethodTree method ? method.getBody() : member;
    }
}
