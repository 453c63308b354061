package dev.fermata.processor;

import com.google.auto.service.AutoService;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Plugin;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.Trees;
import dev.fermata.processor.javac.Compiler;
import javax.tools.Diagnostic;

/**
 * Starts Fermata if {@link AsyncProcessor} didn't: javac stops looking for processors once every annotation is claimed.
 * It waits for a round of annotation processing, so {@code -proc:none} still turns Fermata off.
 */
@AutoService(Plugin.class)
public final class AsyncPlugin implements Plugin {
    /** For javac's service loader. */
    public AsyncPlugin() {}

    @Override
    public String getName() {
        return "Fermata";
    }

    @Override
    public boolean autoStart() {
        return true;
    }

    @Override
    public void init(JavacTask task, String... arguments) {
        task.addTaskListener(new TaskListener() {
            @Override
            public void finished(TaskEvent event) {
                if (event.getKind() == TaskEvent.Kind.ANNOTATION_PROCESSING_ROUND) {
                    task.removeTaskListener(this);
                    start(task);
                }
            }
        });
    }

    private static void start(JavacTask task) {
        Unsupported unsupported = new Unsupported(message -> failBeforeOutput(task, message));
        unsupported.guard(() -> AnalysisListener.install(Compiler.environmentOf(task), unsupported, true));
    }

    /** javac gets that far only without errors, so this never repeats what the processor has reported. */
    private static void failBeforeOutput(JavacTask task, String message) {
        task.addTaskListener(new TaskListener() {
            @Override
            public void started(TaskEvent event) {
                if (event.getKind() == TaskEvent.Kind.GENERATE) {
                    task.removeTaskListener(this);
                    CompilationUnitTree unit = event.getCompilationUnit();
                    Trees.instance(task).printMessage(Diagnostic.Kind.ERROR, message, unit, unit);
                }
            }
        });
    }
}
