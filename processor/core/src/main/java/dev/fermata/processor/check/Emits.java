package dev.fermata.processor.check;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.Items;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Typing;
import javax.lang.model.type.TypeMirror;

/** Checks the type of the items that a generator hands over. */
final class Emits {
    private final SourceFile file;
    private final Reporter report;

    Emits(SourceFile file, Reporter report) {
        this.file = file;
        this.report = report;
    }

    void checkEmit(TreePath path, AsyncBody generator) {
        ExpressionTree item =
                ((MethodInvocationTree) path.getLeaf()).getArguments().get(0);
        TypeMirror wanted = Typing.argumentBound(generator.gives());
        if (wanted != null && !Items.fits(file, item, wanted)) {
            report.error(path.getLeaf(), Api.wrongItem(wanted));
        }
    }
}
