package dev.fermata.processor;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.ir.Lowered;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.javac.Compiler;
import dev.fermata.processor.pass.Passes;
import dev.fermata.processor.render.Renderer;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.ForeignEdits;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.translate.Member;
import dev.fermata.processor.translate.Refusal;
import dev.fermata.processor.translate.Texts;
import dev.fermata.processor.types.Imports;
import dev.fermata.processor.types.TypeScope;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.ElementKind;

/** Rewrites the async code of one file, a top-level class at a time. */
final class FileRewriter {
    private static final String OWN_FAULT = "Fermata can't rewrite this code exactly, which is a fault of its own (%s)."
            + " Give the awaits here statements of their own, with explicit types, and please report it.";

    private final SourceFile file;
    private final Compiler compiler;
    private final ReadableSources readable;
    private final Imports imports;

    /** Kept as text, since javac empties a class's tree once it has written its class file. */
    private final List<ReadableSources.Edit> edits = new ArrayList<>();

    private final Map<Integer, String> likelyErrors = new HashMap<>();
    private long classesLeft;

    FileRewriter(SourceFile file, Compiler compiler, ReadableSources readable) {
        this.file = file;
        this.compiler = compiler;
        this.readable = readable;
        this.imports = new Imports(file);
        this.classesLeft = file.unit().getTypeDecls().stream()
                .filter(ClassTree.class::isInstance)
                .count();
    }

    SourceFile source() {
        return file;
    }

    boolean hasChanges() {
        return !edits.isEmpty();
    }

    void rewrite(TreePath topLevelClass, List<AsyncBody> bodies) {
        if (!bodies.isEmpty()) {
            DeepStack.run(() -> swap(topLevelClass, bodies));
        }
        if (--classesLeft == 0) {
            readable.write(file, edits, imports.added());
        }
    }

    private void swap(TreePath topLevelClass, List<AsyncBody> bodies) {
        Map<TreePath, List<AsyncBody>> members = new LinkedHashMap<>();
        for (AsyncBody body : bodies) {
            members.computeIfAbsent(memberOf(body), member -> new ArrayList<>()).add(body);
        }
        members.keySet().forEach(this::refuseForeignEdits);
        if (compiler.errorCount() > 0) {
            return;
        }
        TypeScope scope = new TypeScope(file, topLevelClass);
        String indentUnit = Renderer.indentUnitOf(file.text());
        ResolvedCalls calls = new ResolvedCalls(file, members.keySet());
        List<Compiler.Replacement> replacements = new ArrayList<>();
        members.forEach((member, inside) ->
                guarded(inside.get(0).replaced(), () -> replacements.add(replace(member, inside, scope, indentUnit))));
        if (compiler.errorCount() > 0) {
            return;
        }
        guarded(topLevelClass.getLeaf(), () -> {
            Runnable forgetAliases = compiler.declareAliases(topLevelClass, imports.aliases());
            List<Compiler.Problem> problems = compiler.swap(topLevelClass, replacements, imports.added());
            forgetAliases.run();
            problems.forEach(this::report);
            if (problems.isEmpty()) {
                calls.changed().forEach((line, call) -> error(line, OWN_FAULT.formatted("it would not call " + call)));
            }
        });
    }

    private void refuseForeignEdits(TreePath member) {
        Tree added = new ForeignEdits(file).firstAddition(member.getLeaf());
        if (added != null) {
            error(
                    file.line(file.start(added) < 0 ? member.getLeaf() : added),
                    "Another tool, such as Lombok, has added code here that Fermata can't carry into async code."
                            + " Write it out: try-with-resources for @Cleanup, a throws clause for @SneakyThrows,"
                            + " and a class with generated members outside the method.");
        }
    }

    /** A fault of ours must not look like a crash of javac. */
    private void guarded(Tree tree, Runnable step) {
        try {
            step.run();
        } catch (Refusal e) {
            error(e.line(), String.valueOf(e.getMessage()));
        } catch (StackOverflowError e) {
            error(file.line(tree), "This async code is nested too deeply to rewrite. Split it into several methods.");
        } catch (RuntimeException | AssertionError e) {
            StackTraceElement[] trace = e.getStackTrace();
            error(file.line(tree), OWN_FAULT.formatted(trace.length == 0 ? e : e + " at " + trace[0]));
        }
    }

    /** Inside a local class, javac can only analyse the member around that class again. */
    private static TreePath memberOf(AsyncBody body) {
        TreePath member = body.path();
        for (TreePath path = member; path.getParentPath() != null; path = path.getParentPath()) {
            if (!(path.getLeaf() instanceof ClassTree) && path.getParentPath().getLeaf() instanceof ClassTree) {
                member = path;
            }
        }
        return member;
    }

    private Compiler.Replacement replace(TreePath path, List<AsyncBody> bodies, TypeScope scope, String indentUnit) {
        ForeignEdits foreign = new ForeignEdits(file);
        foreign.replaceVal(path.getLeaf());
        Member member = new Member(file, path.getLeaf(), scope, imports);
        Renderer renderer = new Renderer(indentUnit);
        Tree code = codeOf(path.getLeaf());
        StringBuilder text = new StringBuilder();
        // A static initialiser starts with its keyword.
        int at = code instanceof BlockTree ? file.openingBrace(code) : file.start(code);
        bodies.sort(Comparator.comparingInt(body -> file.start(body.replaced())));
        for (AsyncBody body : bodies) {
            Tree replaced = body.replaced();
            Lowered lowered = member.lower(body);
            Machine machine = Passes.run(lowered);
            String rendered = renderer.render(
                    machine, file.indentationAt(file.start(body.path().getLeaf())));
            text.append(Texts.unmoved(file, at, file.start(replaced))).append(rendered);
            at = file.end(replaced);
            edits.add(new ReadableSources.Edit(
                    file.start(replaced), at, Marks.resolve(rendered).text()));
        }
        text.append(Texts.unmoved(file, at, file.end(code)));
        likelyErrors.putAll(member.likelyErrors());
        return new Compiler.Replacement(
                path, Marks.resolve(text.toString()), foreign.parameterChecks(path.getLeaf()), renderer.debugNames());
    }

    private Tree codeOf(Tree member) {
        if (member instanceof VariableTree field && file.symbol(field).getKind() != ElementKind.ENUM_CONSTANT) {
            return field.getInitializer();
        }
        return member instanceof MethodTree method ? method.getBody() : member;
    }

    void report(Compiler.Problem problem) {
        error(
                problem.line(),
                problem.isTooLarge()
                        ? "This async code is too large for one JVM method. Split it into several @Async methods."
                        : likelyErrors.getOrDefault(problem.line(), OWN_FAULT.formatted(problem.message())));
    }

    private void error(int line, String message) {
        int start = file.lineStart(line);
        compiler.error(file.unit(), start + file.indentationOf(line).length(), message);
    }
}
