package dev.fermata.processor;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.javac.Compiler;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.ForeignEdits;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.translate.Refusal;
import dev.fermata.processor.types.Imports;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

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
        refuseOtherRuntime(bodies.get(0).replaced());
        if (compiler.errorCount() > 0) {
            return;
        }
        Replacements replacing = new Replacements(file, topLevelClass, imports, edits::add, likelyErrors::putAll);
        ResolvedCalls calls = new ResolvedCalls(file, members.keySet());
        List<Compiler.Replacement> replacements = new ArrayList<>();
        members.forEach((member, inside) ->
                guarded(inside.get(0).replaced(), () -> replacements.add(replacing.of(member, inside))));
        if (compiler.errorCount() > 0) {
            return;
        }
        guarded(topLevelClass.getLeaf(), () -> {
            Runnable forgetAliases = compiler.declareAliases(topLevelClass, imports.aliases());
            Compiler.Swapped swapped = compiler.swap(topLevelClass, replacements, imports.added());
            forgetAliases.run();
            swapped.problems().forEach(this::report);
            if (swapped.problems().isEmpty()) {
                calls.changed(swapped.added())
                        .forEach((line, call) -> error(line, OWN_FAULT.formatted("it would not call " + call)));
            }
        });
    }

    private void refuseOtherRuntime(Tree firstBody) {
        TypeElement machine = file.elements().getTypeElement(Api.STATE_MACHINE);
        if (machine != null
                && ElementFilter.fieldsIn(machine.getEnclosedElements()).stream()
                        .noneMatch(field -> field.getSimpleName().contentEquals("FORMAT")
                                && Objects.equals(field.getConstantValue(), MachineMethod.FORMAT))) {
            error(
                    file.line(firstBody),
                    "fermata-processor and fermata-runtime have different versions. Give both the same one.");
        }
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
