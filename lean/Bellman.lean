import Bellman.Foundation.OrderedField
import Bellman.Real.Complete
