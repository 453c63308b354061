package dev.fermata.processor.javac;

import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.tree.JCTree.JCMethodDecl;
import com.sun.tools.javac.util.JCDiagnostic;
import com.sun.tools.javac.util.Log;
import java.util.Locale;
import java.util.function.Predicate;

/** Gets at javac's diagnostics before it prints them. */
final class Diagnostics {
    private Diagnostics() {}

    /** Drops the diagnostics that the filter takes, until the given action is run. */
    static Runnable divert(Log log, Predicate<JCDiagnostic> filter) {
        try {
            // It is an inner class in newer javacs, where the same constructor can't be called from the same source.
            Log.DiagnosticHandler handler = Log.DeferredDiagnosticHandler.class
                    .getConstructor(Log.class, Predicate.class)
                    .newInstance(log, filter);
            return () -> log.popDiagnosticHandler(handler);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /** The method that javac makes of a lambda has no position, but its body does. */
    static int position(JCDiagnostic diagnostic) {
        JCDiagnostic.DiagnosticPosition where = diagnostic.getDiagnosticPosition();
        if (where != null && where.getTree() instanceof JCMethodDecl method && method.body != null) {
            return method.body.pos;
        }
        return Math.max(0, (int) diagnostic.getPosition());
    }

    static Compiler.Problem problem(JCCompilationUnit unit, JCDiagnostic diagnostic) {
        int position = position(diagnostic);
        int line = unit.lineMap instanceof GeneratedLines lines ? lines.nearestLine(position) : 1;
        boolean isTooLarge = diagnostic.getCode().startsWith("compiler.err.limit.");
        return new Compiler.Problem(unit, line, isTooLarge, diagnostic.getMessage(Locale.getDefault()));
    }
}
