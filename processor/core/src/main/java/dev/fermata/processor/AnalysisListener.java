package dev.fermata.processor;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.fermata.processor.check.Checker;
import dev.fermata.processor.javac.Compiler;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.ReturnAdapters;
import dev.fermata.processor.source.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/** Checks and rewrites each top-level class once javac has analysed it. */
final class AnalysisListener implements TaskListener {
    private final Compiler compiler;
    private final SourceFile.Tools tools;
    private final ReadableSources readable;
    private final Unsupported unsupported;
    private final @Nullable AdapterIndex index;
    private final Set<CompilationUnitTree> entered = new LinkedHashSet<>();
    private final Set<TypeElement> underWay = new HashSet<>();
    private final List<TaskEvent> analysed = new ArrayList<>();
    private final Map<CompilationUnitTree, FileRewriter> files = new HashMap<>();
    private int ownErrors;
    private @Nullable Runnable endDiversion;

    private AnalysisListener(
            ProcessingEnvironment environment,
            Compiler compiler,
            Unsupported unsupported,
            @Nullable AdapterIndex index) {
        this.index = index;
        this.compiler = compiler;
        this.unsupported = unsupported;
        tools = new SourceFile.Tools(
                Trees.instance(environment),
                environment.getTypeUtils(),
                environment.getElementUtils(),
                compiler,
                new ReturnAdapters());
        readable = new ReadableSources(environment, compiler);
    }

    /**
     * Both the processor and the plugin call this, and the first one wins.
     *
     * @param writesIndex whether to do the work of {@link ClaimingProcessor}, which javac has passed over
     */
    static void install(ProcessingEnvironment environment, Unsupported unsupported, boolean writesIndex)
            throws ReflectiveOperationException {
        Compiler compiler = Compiler.of(environment);
        if (compiler.claim(ReadableSources.OPTION)) {
            AdapterIndex index = writesIndex ? new AdapterIndex(environment) : null;
            JavacTask.instance(environment)
                    .addTaskListener(new AnalysisListener(environment, compiler, unsupported, index));
        }
    }

    @Override
    public void started(TaskEvent event) {
        unsupported.guard(() -> onStart(event));
    }

    @Override
    public void finished(TaskEvent event) {
        unsupported.guard(() -> onFinish(event));
    }

    private void onStart(TaskEvent event) {
        if (event.getKind() == TaskEvent.Kind.ANALYZE) {
            noteEnteredClasses();
            underWay.add(event.getTypeElement());
        } else if (event.getKind() == TaskEvent.Kind.GENERATE) {
            FileRewriter file = files.get(event.getCompilationUnit());
            if (file != null && file.hasChanges()) {
                compiler.beforeWriting(event.getTypeElement());
                endDiversion = compiler.divertErrors(event.getCompilationUnit(), file::report);
            }
        }
    }

    private void onFinish(TaskEvent event) {
        if (event.getKind() == TaskEvent.Kind.ENTER) {
            entered.add(event.getCompilationUnit());
        } else if (event.getKind() == TaskEvent.Kind.ANALYZE && underWay.remove(event.getTypeElement())) {
            analysed.add(event);
            // Error Prone looks at a file when its last class is done, and must find the user's code there, not ours.
            if (underWay.isEmpty()) {
                List<TaskEvent> batch = List.copyOf(analysed);
                analysed.clear();
                batch.forEach(this::handle);
            }
        } else if (event.getKind() == TaskEvent.Kind.GENERATE && endDiversion != null) {
            endDiversion.run();
            endDiversion = null;
        } else if (event.getKind() == TaskEvent.Kind.COMPILATION) {
            compiler.closeResources();
            readable.removeOrphans();
        }
    }

    /** By now annotation processing is over, so the classes have their last symbols. */
    private void noteEnteredClasses() {
        for (CompilationUnitTree unit : entered) {
            for (Tree type : unit.getTypeDecls()) {
                if (tools.trees().getElement(new TreePath(new TreePath(unit), type)) instanceof TypeElement named) {
                    for (TypeElement owner : ReturnAdapters.ownersIn(named)) {
                        tools.adapters().addCompiled(owner);
                        if (index != null) {
                            index.add(owner);
                        }
                    }
                }
            }
        }
        entered.clear();
    }

    /** It spares a project without async code the scan. */
    private boolean mayUseFermata() {
        for (String name : Api.SIGNS_OF_USE) {
            if (compiler.hasMet(name)) {
                return true;
            }
        }
        return false;
    }

    private void handle(TaskEvent event) {
        // With errors of javac's own, trees may lack types, and its messages are the ones to read.
        if (compiler.errorCount() > ownErrors) {
            return;
        }
        CompilationUnitTree unit = event.getCompilationUnit();
        FileRewriter file =
                files.computeIfAbsent(unit, key -> new FileRewriter(new SourceFile(tools, key), compiler, readable));
        for (Tree type : unit.getTypeDecls()) {
            if (type instanceof ClassTree
                    && event.getTypeElement().equals(file.source().element(type))) {
                TreePath path = new TreePath(new TreePath(unit), type);
                List<AsyncBody> bodies = mayUseFermata() ? Checker.check(file.source(), path) : List.of();
                if (compiler.errorCount() == 0) {
                    file.rewrite(path, bodies);
                }
            }
        }
        ownErrors = compiler.errorCount();
    }
}
