package dev.fermata.processor.javac;

import com.sun.source.tree.TreeVisitor;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCBlock;
import com.sun.tools.javac.tree.JCTree.JCLambda;
import com.sun.tools.javac.tree.JCTree.JCMethodDecl;
import com.sun.tools.javac.tree.JCTree.JCMethodInvocation;
import com.sun.tools.javac.tree.JCTree.JCNewClass;
import com.sun.tools.javac.tree.TreeCopier;
import com.sun.tools.javac.tree.TreeInfo;
import com.sun.tools.javac.tree.TreeMaker;
import com.sun.tools.javac.tree.TreeScanner;
import com.sun.tools.javac.util.List;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the cost of nested async blocks linear. javac tries out several copies of a lambda that is an argument, and so
 * of every lambda inside it. The types of {@code StateMachine.of(machine, step)} follow from the machine alone, so the
 * copies of a step can do without its body. The step itself is still analysed in full, once.
 */
final class StepBodies {
    private StepBodies() {}

    /** Runs the analysis with the bodies of the member's steps left out of any copy. */
    static void uncopied(JCTree member, TreeMaker make, Runnable analysis) {
        Map<JCLambda, JCBlock> bodies = new HashMap<>();
        member.accept(new TreeScanner() {
            @Override
            public void visitApply(JCMethodInvocation call) {
                super.visitApply(call);
                if (joinsMachine(call)
                        && call.args.last() instanceof JCLambda step
                        && step.body instanceof JCBlock body) {
                    bodies.put(step, body);
                    step.body = new Uncopied(body, make);
                }
            }
        });
        try {
            analysis.run();
        } finally {
            bodies.forEach((step, body) -> step.body = body);
        }
    }

    /** Not {@code ofInferred}, which takes its type from the step's returns. There are no symbols to go by yet. */
    private static boolean joinsMachine(JCMethodInvocation call) {
        return isNamed(call.meth, "of")
                && call.args.size() == 2
                && call.args.head instanceof JCNewClass machine
                && machine.def != null
                && isNamed(machine.clazz, "StateMachine")
                && machine.def.defs.stream().anyMatch(StepBodies::isPosition);
    }

    private static boolean isPosition(JCTree member) {
        return member instanceof JCMethodDecl method
                && method.name.contentEquals("position")
                && isNamed(method.restype, "StackTraceElement");
    }

    private static boolean isNamed(@Nullable JCTree tree, String name) {
        return tree != null && name.equals(String.valueOf(TreeInfo.name(tree)));
    }

    /** A block whose copy is <code>{ throw null; }</code>, which fits any result. */
    private static final class Uncopied extends JCBlock {
        private final JCBlock standIn;

        Uncopied(JCBlock body, TreeMaker make) {
            super(body.flags, body.stats);
            pos = body.pos;
            standIn = make.at(pos).Block(0, List.of(make.Throw(make.Literal(TypeTag.BOT, null))));
        }

        @Override
        public <R, D> R accept(TreeVisitor<R, D> visitor, D data) {
            return visitor instanceof TreeCopier ? standIn.accept(visitor, data) : super.accept(visitor, data);
        }
    }
}
