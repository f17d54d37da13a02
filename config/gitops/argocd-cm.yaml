# Argo CD's health checks for the four kinds:
#
#   kubectl -n argocd patch configmap argocd-cm --patch-file config/gitops/argocd-cm.yaml
data:
  resource.customizations.health.joulemap.dev_EnergyModel: &health |
    if obj.status == nil or obj.status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "Waiting for the manager"}
    end
    local conditions = {}
    for _, condition in ipairs(obj.status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready or {}
    if conditions.Stalled ~= nil then
      return {status = "Degraded", message = conditions.Stalled.message}
    elseif ready.status == "True" then
      return {status = "Healthy", message = ready.message}
    elseif ready.reason == "Suspended" then
      return {status = "Suspended", message = ready.message}
    end
    return {status = "Progressing", message = ready.message}
  resource.customizations.health.joulemap.dev_WorkloadTrace: *health
  resource.customizations.health.joulemap.dev_VMPerformanceModel: *health
  resource.customizations.health.joulemap.dev_EdgeClusterJob: *health
